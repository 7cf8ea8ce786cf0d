package io.deltamark.core.internal.session;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Deltamark's background threads. They end when idle, and never keep a program alive. */
public final class BackgroundThreads {
  private static final ExecutorService WORKERS =
      Executors.newCachedThreadPool(BackgroundThreads::daemon);
  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private BackgroundThreads() {}

  /** Starts work that may block. */
  public static CompletableFuture<?> start(Runnable work) {
    return CompletableFuture.runAsync(work, WORKERS);
  }

  /** Repeats work that never blocks, until it is cancelled. */
  public static Future<?> every(Duration period, Runnable work) {
    return TIMER.scheduleWithFixedDelay(
        work, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Starts work that may block after a delay, unless it is cancelled by then. */
  public static Future<?> after(Duration delay, Runnable work) {
    return TIMER.schedule(() -> WORKERS.execute(work), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Waits for work to end in any way. Returns false if it has not by then. */
  public static boolean await(Future<?> work, Duration timeout) {
    try {
      work.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException failedOrStillRunning) {
      // The caller asks only whether it has ended.
    }
    return work.isDone();
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, BackgroundThreads::daemon);
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.MINUTES);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "deltamark-background");
    thread.setDaemon(true);
    return thread;
  }
}
