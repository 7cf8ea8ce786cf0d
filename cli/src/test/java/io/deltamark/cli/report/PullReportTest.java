package io.deltamark.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.extract.monitoring.PullProgress;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PullReportTest {
  @Test
  void theBarShowsTheShareDoneAndTheTimeLeft() {
    assertThat(
            PullReport.progressBar(
                new PullProgress.Reading(250_000, 1_000_000, Duration.ofSeconds(25))))
        .isEqualTo("[######------------------] 25% 250,000 changes, 10,000/s, 1m 15s left");
  }

  @Test
  void withNoUsableEstimateThereIsOnlyACount() {
    assertThat(PullReport.progressBar(new PullProgress.Reading(3000, 0, Duration.ofMillis(1500))))
        .isEqualTo("3,000 changes, 2,000/s, 1.5s so far");
    assertThat(PullReport.progressBar(new PullProgress.Reading(0, 10, Duration.ofSeconds(2))))
        .isEqualTo("0 changes, 0/s, 2.0s so far");
  }
}
