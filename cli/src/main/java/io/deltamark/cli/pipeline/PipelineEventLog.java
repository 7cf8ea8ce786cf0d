package io.deltamark.cli.pipeline;

import io.deltamark.cli.report.HumanFormat;
import io.deltamark.cli.report.PullReport;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PulledTable;
import java.time.Duration;
import java.util.Set;

/** Logs the unusual events of a run as they happen: loads, retries, warnings and resets. */
final class PipelineEventLog implements PipelineListener {
  private final LoggingHost log;

  PipelineEventLog(LoggingHost log) {
    this.log = log;
  }

  @Override
  public void starting(Set<TableName> tables) {
    log.markStarted();
    log.addTables(tables);
  }

  @Override
  public void started(PulledTable table) {
    log.printMessage("Copying " + table.name() + " in chunks.");
  }

  @Override
  public void resumed(long rows) {
    log.printMessage(
        "Going on with an unfinished load, after " + HumanFormat.count(rows, "row") + ".");
  }

  @Override
  public void discarded(TableName table, String cause) {
    log.printMessage("Starting " + table + " afresh: " + cause + ".");
  }

  @Override
  public void retrying(DeltamarkException failure, Duration pause) {
    log.printMessage(
        "warning: "
            + failure.object()
            + ": "
            + failure.problem()
            + ". Trying again"
            + (pause.isZero() ? "" : " in " + HumanFormat.duration(pause))
            + ".");
  }

  @Override
  public void warning(Finding warning) {
    log.printMessage("warning: " + warning + ".");
  }

  @Override
  public void uncaptured(TableName table) {
    log.addTables(Set.of(table));
    log.printMessage(
        "warning: "
            + table
            + " matches the table list but is not captured. Run `deltamark install`, or leave it out with --exclude-tables.");
  }

  @Override
  public void pulled(CompletedPull pull) {
    PullReport.resets(pull.summary(), pull.since()).forEach(log::printMessage);
  }
}
