package io.deltamark.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FollowerHealthTest {
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong clock = new AtomicLong();
  private final FollowerHealth tally =
      new FollowerHealth(Duration.ofMinutes(1), written::get, clock::get);

  @Test
  void aLongPullIsHealthyForAsLongAsItWrites() {
    clock.addAndGet(Duration.ofHours(1).toNanos());
    written.incrementAndGet();
    assertThat(tally.trouble()).isEmpty();
    clock.addAndGet(Duration.ofMinutes(7).toNanos());
    assertThat(tally.trouble()).contains("no progress for 7m 0s");
  }

  @Test
  void aFailureCountsUntilChangesFlowAgain() {
    written.incrementAndGet();
    tally.failed();
    assertThat(tally.trouble()).contains("the last pull failed");
    written.incrementAndGet();
    assertThat(tally.trouble()).isEmpty();
  }
}
