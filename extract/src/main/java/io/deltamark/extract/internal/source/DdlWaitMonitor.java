package io.deltamark.extract.internal.source;

import static java.util.Objects.requireNonNullElse;

import io.deltamark.core.DeltamarkException;
import io.deltamark.core.FailureException;
import io.deltamark.core.internal.session.BackgroundThreads;
import io.deltamark.core.internal.session.ServerSession;
import io.deltamark.core.internal.session.Session;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Ends a pull that DDL is waiting for, because every writer queues behind that DDL. It polls on a
 * second connection, so it works while the pull's own is busy. That connection opens only if the
 * pull lasts. If none is available, the pull is ended too.
 */
public final class DdlWaitMonitor {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration AFTER_FAILURE = Duration.ofMillis(500);
  private static final int MAX_FAILURES = 3;
  private static final int SECONDS_TO_CONNECT = 3;

  private final Session pull;
  private final long secondsToConnect;
  private final Predicate<Session> blocksDdl;
  private final Consumer<Session> endPull;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final AtomicInteger secondsUnconnected = new AtomicInteger();
  private volatile boolean connected;
  private volatile boolean wasConnected;
  private volatile @Nullable DeltamarkException endCause;

  /**
   * Starts watching. Both functions are given the second connection.
   *
   * @param endPull ends the pull on the server, which would not notice a closed socket while it
   *     sorts
   */
  public DdlWaitMonitor(Session pull, Predicate<Session> blocksDdl, Consumer<Session> endPull) {
    this.pull = pull;
    this.secondsToConnect = SECONDS_TO_CONNECT + 2 * pull.loginTime().toSeconds();
    this.blocksDdl = blocksDdl;
    this.endPull = endPull;
    Future<?> unused = BackgroundThreads.start(this::poll);
  }

  /** The error to report for a failure of the pull's connection. */
  public DeltamarkException translateFailure(FailureException failure) {
    return requireNonNullElse(endCause, failure);
  }

  /** Fails if this monitor has ended the pull. */
  public void requireNotEnded() {
    DeltamarkException ended = endCause;
    if (ended != null) {
      throw ended;
    }
  }

  /** After this returns, the pull's connection is left alone. */
  public synchronized void stop() {
    stopped.countDown();
  }

  private void poll() {
    Future<?> clock = BackgroundThreads.every(Duration.ofSeconds(1), this::enforceConnectTimeout);
    try {
      int failures = 0;
      while (isRunningAfter(failures == 0 ? POLL : AFTER_FAILURE)) {
        try {
          pull.onSideConnection(this::checkForWaitingDdl);
          failures = 0;
        } catch (DeltamarkException e) {
          connected = false;
          if (++failures == MAX_FAILURES) {
            end(new DdlMonitorUnavailableException(e.problem(), wasConnected), () -> {});
          }
        }
      }
    } finally {
      clock.cancel(false);
    }
  }

  // An exhausted pool blocks instead of failing, so the wait for a connection needs its own limit.
  private void enforceConnectTimeout() {
    if (connected) {
      secondsUnconnected.set(0);
    } else if (secondsUnconnected.incrementAndGet() == secondsToConnect) {
      DdlMonitorUnavailableException failure =
          new DdlMonitorUnavailableException(
              "none came within " + secondsToConnect + " s", wasConnected);
      Future<?> unused = BackgroundThreads.start(() -> end(failure, () -> {}));
    }
  }

  private boolean checkForWaitingDdl(Session side) {
    connected = true;
    wasConnected = true;
    if (!side.serverSession()
        .map(ServerSession::server)
        .equals(pull.serverSession().map(ServerSession::server))) {
      throw FailureException.passing("pull", "it led to another server", "", null);
    }
    if (stopped.getCount() > 0 && blocksDdl.test(side)) {
      end(new YieldedToDdlException(null), () -> endPull.accept(side));
    }
    return true;
  }

  private synchronized void end(DeltamarkException cause, Runnable onServer) {
    if (stopped.getCount() > 0) {
      endCause = cause;
      stopped.countDown();
      try {
        onServer.run();
      } finally {
        pull.terminate(cause.problem());
      }
    }
  }

  private boolean isRunningAfter(Duration pause) {
    try {
      return !stopped.await(pause.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
