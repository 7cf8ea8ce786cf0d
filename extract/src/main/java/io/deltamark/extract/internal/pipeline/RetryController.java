package io.deltamark.extract.internal.pipeline;

import io.deltamark.core.DeltamarkException;
import io.deltamark.extract.internal.source.DdlMonitorUnavailableException;
import io.deltamark.extract.internal.source.YieldedToDdlException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Decides whether a failed attempt is followed by another, and after what pause. */
public final class RetryController {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  /** Enough for a restart of either server. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final int MOST_TIMES_GIVING_WAY = 10;

  private final Policy policy;
  private final PullRunner delivery;
  private Duration pause = SHORTEST_PAUSE;
  private int gaveWay;
  private OptionalLong failingSince = OptionalLong.empty();
  private long chunksBefore;

  /** Which retryable failures are waited out. */
  public enum Policy {
    /** All, for ever. */
    FOLLOWING,
    /** Those of a pull that has begun, for a time. A wrong address then fails at once. */
    ONCE,
    ONLY_AFTER_DDL
  }

  public RetryController(Policy policy, PullRunner delivery) {
    this.policy = policy;
    this.delivery = delivery;
  }

  public void succeeded() {
    pause = SHORTEST_PAUSE;
    gaveWay = 0;
    failingSince = OptionalLong.empty();
  }

  /** The pause before the next attempt; empty if the failure stands. */
  public Optional<Duration> pauseAfter(DeltamarkException failure) {
    if (delivery.committedChunks() != chunksBefore) {
      chunksBefore = delivery.committedChunks();
      succeeded();
    }
    if (policy != Policy.FOLLOWING && failure instanceof YieldedToDdlException) {
      // The next attempt waits for the DDL by itself.
      return Optional.of(Duration.ZERO).filter(none -> ++gaveWay < MOST_TIMES_GIVING_WAY);
    }
    if (!failure.isRetryable() || (policy != Policy.FOLLOWING && !isWorthWaitingOut(failure))) {
      return Optional.empty();
    }
    Duration next = pause;
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    return Optional.of(next);
  }

  private boolean isWorthWaitingOut(DeltamarkException failure) {
    failingSince = OptionalLong.of(failingSince.orElse(System.nanoTime()));
    return policy == Policy.ONCE
        && delivery.isUnderWay()
        && !(failure instanceof DdlMonitorUnavailableException unwatched
            && !unwatched.hadConnection())
        && System.nanoTime() - failingSince.getAsLong() < PATIENCE.toNanos();
  }
}
