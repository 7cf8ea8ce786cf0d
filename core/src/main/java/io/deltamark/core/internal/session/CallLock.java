package io.deltamark.core.internal.session;

import io.deltamark.core.internal.sql.SqlRunner;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Lets one thread at a time use a connection, and lets others see whether it makes progress. */
final class CallLock {
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicLong begun = new AtomicLong();

  <T extends @Nullable Object> T run(SqlRunner.Call<T> call) throws SQLException {
    lock.lock();
    try {
      begun.incrementAndGet();
      return call.run();
    } finally {
      lock.unlock();
    }
  }

  /** Runs the work under the lock, or skips it if a call is in progress. */
  void runIfIdle(Runnable work) {
    if (lock.tryLock()) {
      try {
        work.run();
      } finally {
        lock.unlock();
      }
    }
  }

  boolean isBusy() {
    return lock.isLocked();
  }

  /** The number of calls so far. */
  long callCount() {
    return begun.get();
  }
}
