package io.deltamark.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.core.FailureException;
import io.deltamark.extract.monitoring.FollowerHealth;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FollowerHealthTest {
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong clock = new AtomicLong();
  private final FollowerHealth health =
      new FollowerHealth(Duration.ofMinutes(1), written::get, clock::get);

  @Test
  void aLongPullIsHealthyForAsLongAsItWrites() {
    clock.addAndGet(Duration.ofHours(1).toNanos());
    written.incrementAndGet();
    assertThat(MetricsServer.problem(health)).isEmpty();
    clock.addAndGet(Duration.ofMinutes(7).toNanos());
    assertThat(MetricsServer.problem(health)).contains("no progress for 7m 0s");
  }

  @Test
  void aFailureCountsUntilChangesFlowAgain() {
    written.incrementAndGet();
    health.retrying(FailureException.passing("source", "it is down", "", null), Duration.ZERO);
    assertThat(MetricsServer.problem(health)).contains("the last pull failed");
    written.incrementAndGet();
    assertThat(MetricsServer.problem(health)).isEmpty();
  }
}
