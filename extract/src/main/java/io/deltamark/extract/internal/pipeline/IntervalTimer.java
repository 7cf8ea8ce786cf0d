package io.deltamark.extract.internal.pipeline;

import java.time.Duration;

/** Says when something is due: at once, and then after each period. */
final class IntervalTimer {
  private final long periodNanos;
  private long next = System.nanoTime();

  IntervalTimer(Duration period) {
    this.periodNanos = period.toNanos();
  }

  /** Whether it is due; if so, the next period starts. */
  boolean isDue() {
    long now = System.nanoTime();
    if (now - next < 0) {
      return false;
    }
    next = now + periodNanos;
    return true;
  }
}
