package io.deltamark.replicate.internal.sqltarget;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.SessionLease;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.engine.MergeWriter;
import java.time.Duration;
import java.util.Optional;

/** Takes the lock that keeps other syncs off a target. */
public final class SyncLockAcquirer {
  /** A running sync would have sent some heartbeats in this time. */
  private static final Duration SILENT = SessionLease.HEARTBEAT.multipliedBy(3);

  private SyncLockAcquirer() {}

  public static void acquire(EngineSession link, TableName state, SyncOptions options) {
    if (!tryFor(link, state, options.lockWait()) && !outwaitSilentHolder(link, state, options)) {
      throw new RefusedException(
          state, "another sync is writing to this target", "Wait for it to end, or stop it");
    }
    link.session().lease().ifPresent(SessionLease::extendToSession);
  }

  private static boolean tryFor(EngineSession link, TableName state, Duration patience) {
    Backoff backoff = new Backoff(Duration.ofMillis(20), Duration.ofMillis(200), patience);
    while (!link.writer().tryLock(state)) {
      if (!backoff.pause()) {
        return false;
      }
    }
    return true;
  }

  /** Ending it is safe even if its process lives, since it can then commit nothing. */
  private static boolean outwaitSilentHolder(
      EngineSession link, TableName state, SyncOptions options) {
    Duration limit = link.session().database().idleTimeout();
    for (boolean warned = false; !Thread.currentThread().isInterrupted(); warned = true) {
      Optional<MergeWriter.IdleHolder> holder =
          link.writer().idleHolder(state).filter(found -> found.idle().compareTo(SILENT) >= 0);
      if (holder.isEmpty()) {
        return link.writer().tryLock(state);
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
      boolean taken = tryFor(link, state, overdue ? SILENT : SessionLease.HEARTBEAT);
      if (taken || overdue) {
        return taken;
      }
    }
    return false;
  }
}
