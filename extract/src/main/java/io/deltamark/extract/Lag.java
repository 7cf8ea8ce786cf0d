package io.deltamark.extract;

import java.time.Duration;

/**
 * The age of the oldest change that a consumer has not committed; zero if it has them all.
 *
 * @param isUpperBound whether that age is unknown, and this is the most that it can be
 */
public record Lag(Duration age, boolean isUpperBound) {
  public static final Lag NONE = new Lag(Duration.ZERO, false);

  /** The greater of the two. */
  public Lag max(Lag other) {
    return other.age.compareTo(age) > 0 || (other.age.equals(age) && other.isUpperBound)
        ? other
        : this;
  }
}
