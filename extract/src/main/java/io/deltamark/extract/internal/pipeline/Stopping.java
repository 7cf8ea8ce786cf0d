package io.deltamark.extract.internal.pipeline;

import io.deltamark.core.Database;
import io.deltamark.core.internal.Cancellation;
import io.deltamark.core.internal.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Stops a run: gently if it gets to a checkpoint soon, and otherwise by cancelling its queries. */
public final class Stopping {
  private static final Duration GRACE = Duration.ofMillis(300);
  private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(3);

  private final CountDownLatch requested = new CountDownLatch(1);
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Cancellation queries = new Cancellation();
  private volatile Runnable cancelSink = () -> {};
  private volatile Future<?> cancelling = CompletableFuture.completedFuture(true);

  /** Unwinds the pull that is under way. */
  public static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  public void begin(Runnable cancel) {
    cancelSink = cancel;
  }

  public synchronized void request() {
    if (requested.getCount() > 0) {
      cancelling = Threads.start(this::cancelUnlessEnded);
      requested.countDown();
    }
  }

  private void cancelUnlessEnded() {
    if (!Threads.await(ended, GRACE)) {
      Future<?> sink = Threads.start(cancelSink);
      queries.cancel();
      Threads.await(sink, CANCEL_PATIENCE);
    }
  }

  /** An interrupt counts as a request too. */
  public boolean isRequestedWithin(Duration pause) {
    try {
      return requested.await(pause.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  /** Waits for a cancellation that has begun, so that no query outlives the run. */
  public void end() {
    ended.complete(true);
    Threads.await(cancelling, CANCEL_PATIENCE);
  }

  void checkpoint() {
    if (requested.getCount() == 0) {
      throw new Stopped();
    }
  }

  /** The same database, with sessions that a stop cancels. */
  Database covering(Database database) {
    return database.withCancellation(queries);
  }
}
