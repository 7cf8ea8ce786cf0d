package io.deltamark.cli.pipeline;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.cli.report.PullReport;
import io.deltamark.core.DeltamarkException;
import io.deltamark.extract.Change;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.monitoring.RunStatistics;
import java.time.Duration;

/**
 * Logs a follower's totals, at most once a minute. It must be added to the pipeline after the
 * statistics, or it would report them one pull late.
 */
final class FollowerLog implements PipelineListener {
  private static final Duration REPORT_PERIOD = Duration.ofMinutes(1);

  private final CommandHost host;
  private final RunStatistics statistics;
  private String lastReported = "";
  private long lastReportNanos;
  private boolean retrying;

  FollowerLog(CommandHost host, RunStatistics statistics) {
    this.host = host;
    this.statistics = statistics;
  }

  @Override
  public void pulled(CompletedPull pull) {
    if (retrying) {
      retrying = false;
      host.printMessage("Pulling again.");
    }
    boolean first = statistics.pulls() == 1;
    if (first
        || (System.nanoTime() - lastReportNanos > REPORT_PERIOD.toNanos()
            && !totals().equals(lastReported))) {
      lastReported = totals();
      lastReportNanos = System.nanoTime();
      host.printMessage(
          first
              ? PullReport.summary(pull.summary()) + " Following."
              : "So far: " + lastReported + ".");
    }
  }

  @Override
  public void retrying(DeltamarkException failure, Duration pause) {
    retrying = true;
  }

  void stopped() {
    host.printMessage("Stopped after " + totals() + ".");
  }

  private String totals() {
    long purged = statistics.purgedRows();
    return PullReport.counts(
            statistics.changes(Change.Operation.UPSERT),
            statistics.changes(Change.Operation.DELETE),
            statistics.changes(Change.Operation.CLEAR),
            statistics.changes(Change.Operation.RESET))
        + (purged == 0 ? "" : "; purged " + HumanFormat.count(purged, "audit row"));
  }
}
