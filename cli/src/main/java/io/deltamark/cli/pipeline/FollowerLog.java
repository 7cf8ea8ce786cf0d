package io.deltamark.cli.pipeline;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.cli.report.PullReport;
import io.deltamark.core.DeltamarkException;
import io.deltamark.extract.Change;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import java.time.Duration;

/** Tells of a follower's routine, at most once a minute. It hears each event after the tally. */
final class FollowerLog implements PipelineListener {
  private static final Duration REPORT_PERIOD = Duration.ofMinutes(1);

  private final CommandHost host;
  private final FollowerHealth tally;
  private String lastReported = "";
  private long lastReportNanos;
  private boolean retrying;

  FollowerLog(CommandHost host, FollowerHealth tally) {
    this.host = host;
    this.tally = tally;
  }

  @Override
  public void pulled(CompletedPull pull) {
    if (retrying) {
      retrying = false;
      host.printMessage("Pulling again.");
    }
    boolean first = tally.pulls.get() == 1;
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
    long purged = tally.purgedRows.get();
    return PullReport.counts(
            tally.changes(Change.Operation.UPSERT).get(),
            tally.changes(Change.Operation.DELETE).get(),
            tally.changes(Change.Operation.CLEAR).get(),
            tally.changes(Change.Operation.RESET).get())
        + (purged == 0 ? "" : "; purged " + HumanFormat.count(purged, "audit row"));
  }
}
