package io.deltamark.core.internal.session;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Lets one thread at a time use a connection, and shows others whether it is getting anywhere. */
final class CallLock {
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicLong begun = new AtomicLong();

  <T extends @Nullable Object> T run(Session.Call<T> call) throws SQLException {
    lock.lock();
    try {
      begun.incrementAndGet();
      return call.run();
    } finally {
      lock.unlock();
    }
  }

  /** Runs the work, with the connection to itself, unless a call is under way. */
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
