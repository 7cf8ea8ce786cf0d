package io.deltamark.core.internal.session;

import io.deltamark.core.FailureException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A session's one second connection: opened when first needed, and shared between threads. */
final class SideSession {
  private final Session main;
  private final ReentrantLock lock = new ReentrantLock(true);
  private volatile boolean closed;
  private @Nullable Session side;

  SideSession(Session main) {
    this.main = main;
  }

  <T> T use(Function<Session, T> work) {
    lock.lock();
    try {
      if (side == null) {
        side = main.openAnother();
      }
      return work.apply(side);
    } catch (FailureException e) {
      release();
      throw e;
    } finally {
      lock.unlock();
      if (closed) {
        close();
      }
    }
  }

  /** Never waits: a thread that is using the connection closes it when it is done. */
  void close() {
    closed = true;
    if (lock.tryLock()) {
      try {
        release();
      } finally {
        lock.unlock();
      }
    }
  }

  private void release() {
    if (side != null) {
      side.close();
      side = null;
    }
  }
}
