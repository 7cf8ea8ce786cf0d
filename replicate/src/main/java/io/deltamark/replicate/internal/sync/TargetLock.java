package io.deltamark.replicate.internal.sync;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Backoff;
import io.deltamark.core.internal.Lease;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.internal.Link;
import io.deltamark.replicate.internal.Writes;
import java.time.Duration;
import java.util.Optional;

/** Takes the lock that keeps other syncs off a target. */
final class TargetLock {
  /** A running sync would have sent some heartbeats in this time. */
  private static final Duration SILENT = Lease.HEARTBEAT.multipliedBy(3);

  private TargetLock() {}

  static void take(Link link, TableName state, SyncOptions options) {
    if (!tryFor(link, state, options.lockWait()) && !outwaitSilentHolder(link, state, options)) {
      throw new RefusedException(
          state, "another sync is writing to this target", "Wait for it to end, or stop it");
    }
    link.session().lease().ifPresent(Lease::coverSession);
  }

  private static boolean tryFor(Link link, TableName state, Duration patience) {
    Backoff backoff = new Backoff(Duration.ofMillis(20), Duration.ofMillis(200), patience);
    while (!link.writes().tryLock(state)) {
      if (!backoff.pause()) {
        return false;
      }
    }
    return true;
  }

  /** Ending it is safe even if its process lives, since it can then commit nothing. */
  private static boolean outwaitSilentHolder(Link link, TableName state, SyncOptions options) {
    Duration limit = link.session().database().idleTimeout();
    for (boolean warned = false; !Thread.currentThread().isInterrupted(); warned = true) {
      Optional<Writes.IdleHolder> holder =
          link.writes().idleHolder(state).filter(found -> found.idle().compareTo(SILENT) >= 0);
      if (holder.isEmpty()) {
        return link.writes().tryLock(state);
      }
      if (!warned) {
        options
            .notices()
            .accept(
                "Warning: "
                    + state
                    + ": the sync that holds its lock has gone silent. It gets up to "
                    + limit.toSeconds()
                    + " s to come back.");
      }
      boolean overdue = holder.get().idle().compareTo(limit) >= 0;
      if (overdue) {
        holder.get().end().run();
      }
      boolean taken = tryFor(link, state, overdue ? SILENT : Lease.HEARTBEAT);
      if (taken || overdue) {
        return taken;
      }
    }
    return false;
  }
}
