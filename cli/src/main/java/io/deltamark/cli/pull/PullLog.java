package io.deltamark.cli.pull;

import io.deltamark.cli.report.Amounts;
import io.deltamark.cli.report.PullReport;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PulledTable;
import java.time.Duration;
import java.util.Set;

/** Tells of anything unusual in a run as it happens. */
final class PullLog implements PipelineListener {
  private final RunLog log;

  PullLog(RunLog log) {
    this.log = log;
  }

  @Override
  public void starting(Set<TableName> tables) {
    log.started();
    log.know(tables);
  }

  @Override
  public void started(PulledTable table) {
    log.say("Copying " + table.name() + " in chunks.");
  }

  @Override
  public void resumed(long rows) {
    log.say("Going on with an unfinished load, after " + Amounts.count(rows, "row") + ".");
  }

  @Override
  public void discarded(TableName table, String cause) {
    log.say("Starting " + table + " afresh: " + cause + ".");
  }

  @Override
  public void retrying(DeltamarkException failure, Duration pause) {
    log.say(
        "warning: "
            + failure.object()
            + ": "
            + failure.problem()
            + ". Trying again"
            + (pause.isZero() ? "" : " in " + Amounts.time(pause))
            + ".");
  }

  @Override
  public void warning(Finding warning) {
    log.say("warning: " + warning + ".");
  }

  @Override
  public void uncaptured(TableName table) {
    log.know(Set.of(table));
    log.say(
        "warning: "
            + table
            + " matches the table list but is not captured. Run `deltamark install`, or leave it out with --exclude-tables.");
  }

  @Override
  public void pulled(CompletedPull pull) {
    PullReport.resets(pull.summary(), pull.since()).forEach(log::say);
  }
}
