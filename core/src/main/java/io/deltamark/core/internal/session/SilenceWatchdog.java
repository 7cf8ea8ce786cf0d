package io.deltamark.core.internal.session;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.errors.SqlErrors;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Ends a session whose connection has gone silent. A timeout cannot tell that from a long query, so
 * a new connection asks the server whether it is still at work.
 */
final class SilenceWatchdog implements AutoCloseable {
  private static final int LOOKS = 4;
  private static final int TICKS_PER_LOOK = 8;

  /** A URL with several hosts leads to any of them. */
  private static final int CONNECTIONS_PER_LOOK = 3;

  private final Session session;
  private final CallLock calls;
  private final ServerSession server;
  private final Duration patience;
  private final Duration tick;
  private final Future<?> ticking;
  private Future<?> look = CompletableFuture.completedFuture(true);
  private long call = -1;

  // Time is counted in ticks, so that a suspended process does not wake up out of patience.
  private long ticksWaited;
  private long ticksSinceWork;

  SilenceWatchdog(Session session, CallLock calls, ServerSession server, Duration patience) {
    this.session = session;
    this.calls = calls;
    this.server = server;
    this.patience = patience;
    this.tick = patience.dividedBy(LOOKS * TICKS_PER_LOOK);
    this.ticking = BackgroundThreads.every(tick, this::tick);
  }

  private synchronized void tick() {
    if (!calls.isBusy() || calls.callCount() != call) {
      call = calls.callCount();
      ticksWaited = 0;
      ticksSinceWork = 0;
      return;
    }
    ticksSinceWork++;
    if (++ticksWaited % TICKS_PER_LOOK == 0 && look.isDone()) {
      long watched = call;
      Duration waited = tick.multipliedBy(ticksWaited);
      look = BackgroundThreads.start(() -> judge(watched, mayBeWorking(waited)));
    }
  }

  private void judge(long watched, boolean working) {
    if (isSilent(watched, working)) {
      session.terminate("its connection went silent for " + patience.toSeconds() + " s");
    }
  }

  private synchronized boolean isSilent(long watched, boolean working) {
    if (working) {
      ticksSinceWork = 0;
    }
    return calls.isBusy()
        && calls.callCount() == watched
        && ticksSinceWork >= LOOKS * TICKS_PER_LOOK;
  }

  private boolean mayBeWorking(Duration waited) {
    for (int i = 0; i < CONNECTIONS_PER_LOOK; i++) {
      try {
        ServerSession.Activity activity =
            session.onProbeConnection(other -> server.activity(other, waited));
        if (activity != ServerSession.Activity.ELSEWHERE) {
          return activity == ServerSession.Activity.WORKING;
        }
      } catch (FailureException e) {
        // A server that refuses the look, as at its limit of connections, is alive.
        return !SqlErrors.isUnreachable(e);
      }
    }
    return false;
  }

  @Override
  public void close() {
    ticking.cancel(false);
  }
}
