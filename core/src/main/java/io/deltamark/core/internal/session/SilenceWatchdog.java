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
  private static final int PROBES = 4;
  private static final int TICKS_PER_PROBE = 8;

  /** A URL with several hosts may lead a probe to the wrong one, so it is tried again. */
  private static final int CONNECTIONS_PER_PROBE = 3;

  private final Session session;
  private final CallLock calls;
  private final ServerSession server;
  private final Duration timeout;
  private final Duration tick;
  private final Future<?> ticking;
  private Future<?> probe = CompletableFuture.completedFuture(true);
  private long call = -1;

  // Time is counted in ticks, or a suspended process would time out as soon as it woke up.
  private long ticksWaited;
  private long ticksSinceWork;

  SilenceWatchdog(Session session, CallLock calls, ServerSession server, Duration timeout) {
    this.session = session;
    this.calls = calls;
    this.server = server;
    this.timeout = timeout;
    this.tick = timeout.dividedBy(PROBES * TICKS_PER_PROBE);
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
    if (++ticksWaited % TICKS_PER_PROBE == 0 && probe.isDone()) {
      long watched = call;
      Duration waited = tick.multipliedBy(ticksWaited);
      probe = BackgroundThreads.start(() -> endIfSilent(watched, mayBeWorking(waited)));
    }
  }

  private void endIfSilent(long watched, boolean working) {
    if (isSilent(watched, working)) {
      session.terminate("its connection went silent for " + timeout.toSeconds() + " s");
    }
  }

  private synchronized boolean isSilent(long watched, boolean working) {
    if (working) {
      ticksSinceWork = 0;
    }
    return calls.isBusy()
        && calls.callCount() == watched
        && ticksSinceWork >= PROBES * TICKS_PER_PROBE;
  }

  private boolean mayBeWorking(Duration waited) {
    for (int i = 0; i < CONNECTIONS_PER_PROBE; i++) {
      try {
        ServerSession.Activity activity =
            session.onProbeConnection(other -> server.activity(other, waited));
        if (activity != ServerSession.Activity.ELSEWHERE) {
          return activity == ServerSession.Activity.WORKING;
        }
      } catch (FailureException e) {
        // A server that refuses the probe, as at its limit of connections, is alive.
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
