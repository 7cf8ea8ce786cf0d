package io.deltamark.core.internal.session;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.Dialect;
import java.time.Duration;
import java.util.function.Supplier;

/** Growing pauses between attempts, within a time limit. */
public final class Backoff {
  private final long deadline;
  private final long longestMillis;
  private long nextMillis;

  public Backoff(Duration first, Duration longest, Duration limit) {
    this.nextMillis = first.toMillis();
    this.longestMillis = longest.toMillis();
    this.deadline = System.nanoTime() + limit.toNanos();
  }

  /** For a reader that DDL has blocked: it retries quickly, for up to a minute. */
  public static Backoff forLocks() {
    return new Backoff(Duration.ofMillis(10), Duration.ofMillis(500), Duration.ofMinutes(1));
  }

  /** Sleeps. Returns false if the thread is interrupted. */
  public static boolean sleep(Duration pause) {
    try {
      Thread.sleep(pause.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Waits for the next attempt; false once the time is up or the thread is interrupted. */
  public boolean pause() {
    if (System.nanoTime() - deadline >= 0 || !sleep(Duration.ofMillis(nextMillis))) {
      return false;
    }
    nextMillis = Math.min(longestMillis, nextMillis * 2);
    return true;
  }

  /** Repeats the work for as long as it fails on a lock or a snapshot conflict. */
  public <T> T retryOnContention(Session session, Supplier<T> work) {
    while (true) {
      try {
        return work.get();
      } catch (FailureException e) {
        session.rollback();
        if (session.errorKind(e) != Dialect.ErrorKind.CONTENTION || !pause()) {
          throw e;
        }
      }
    }
  }
}
