package io.deltamark.cli.selftest;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.ConnectionPool;
import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.text.Printable;
import io.deltamark.sandbox.SandboxException;
import java.util.List;
import java.util.function.Consumer;

/** Runs every scenario in every mode that it applies to, and reports a line for each. */
public final class Selftest {
  private final Database database;
  private final Consumer<String> report;
  private volatile boolean stopped;
  private int passed;
  private int failed;

  public Selftest(Database database, Consumer<String> report) {
    this.database = database;
    this.report = report;
  }

  /** Ends the run after the current scenario. Any thread may call it. */
  public void stop() {
    stopped = true;
  }

  /**
   * Returns whether every scenario ran and passed. A database that is unfit for them is an error.
   */
  public boolean run() {
    try (ConnectionPool pool = ConnectionPool.open(database, ScratchTables.CONNECTIONS);
        ScratchTables scratch = new ScratchTables(pool.database())) {
      for (CaptureMode mode : List.of(CaptureMode.STAMP, CaptureMode.LOG, CaptureMode.CLOCK)) {
        scratch.prepare(mode);
        for (SelftestScenario scenario : SelftestScenario.values()) {
          if (!stopped && scenario.appliesTo(mode)) {
            run(scenario, mode, scratch);
          }
        }
      }
    }
    report.accept(
        passed
            + " passed, "
            + failed
            + " failed"
            + (stopped ? ", and the rest were not run." : "."));
    return failed == 0 && !stopped;
  }

  private void run(SelftestScenario scenario, CaptureMode mode, ScratchTables scratch) {
    String title = "%-5s  %s".formatted(mode, scenario.title);
    try {
      scenario.run(scratch);
      passed++;
      report.accept("ok    " + title);
    } catch (ScenarioFailedException | DeltamarkException | SandboxException e) {
      failed++;
      report.accept(Printable.escape("FAIL  " + title + ": " + e.getMessage()));
      // The next scenario must not fail for what this one left.
      scratch.prepare(mode);
    }
  }
}
