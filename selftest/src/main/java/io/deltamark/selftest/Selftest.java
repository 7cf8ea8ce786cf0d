package io.deltamark.selftest;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.ConnectionPool;
import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.selftest.internal.SelftestScenario;
import io.deltamark.selftest.internal.SelftestTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Proves on your own database that no change is lost. It runs short scenarios in each capture mode,
 * on scratch tables named {@code dm_selftest_*}, and removes them. It needs the rights to install
 * capture and to create tables, and a dozen connections.
 */
public final class Selftest {
  private final Database database;
  private volatile boolean stopped;

  /**
   * How one scenario went in one mode.
   *
   * @param scenario the promise that it checks, as a sentence
   * @param failure what went wrong; empty if it passed
   */
  public record ScenarioResult(CaptureMode mode, String scenario, Optional<String> failure) {}

  /**
   * The results of a run, in order.
   *
   * @param stopped whether {@link Selftest#stop} was called, so that scenarios may be missing
   */
  public record Report(List<ScenarioResult> results, boolean stopped) {
    public long failed() {
      return results.stream().filter(result -> result.failure().isPresent()).count();
    }

    public long passed() {
      return results.size() - failed();
    }

    /** Whether every scenario ran and passed. */
    public boolean isSuccess() {
      return failed() == 0 && !stopped;
    }
  }

  private Selftest(Database database) {
    this.database = database;
  }

  public static Selftest of(Database database) {
    return new Selftest(database);
  }

  /** Ends the run after the current scenario. Any thread may call it. */
  public void stop() {
    stopped = true;
  }

  /**
   * Runs the scenarios, and gives the listener each result as soon as it is known.
   *
   * @throws DeltamarkException if the scratch tables cannot be created, captured or removed
   */
  public Report run(Consumer<ScenarioResult> listener) {
    List<ScenarioResult> results = new ArrayList<>();
    try (ConnectionPool pool = ConnectionPool.open(database, SelftestTables.CONNECTIONS);
        SelftestTables scratch = new SelftestTables(pool.database())) {
      for (CaptureMode mode : List.of(CaptureMode.STAMP, CaptureMode.LOG, CaptureMode.CLOCK)) {
        scratch.prepare(mode);
        for (SelftestScenario scenario : SelftestScenario.values()) {
          if (!stopped && scenario.appliesTo(mode)) {
            ScenarioResult result =
                new ScenarioResult(mode, scenario.title, scenario.check(scratch));
            results.add(result);
            listener.accept(result);
            if (result.failure().isPresent()) {
              // The tables are made afresh, or the next scenario could fail for what this one left.
              scratch.prepare(mode);
            }
          }
        }
      }
    }
    return new Report(List.copyOf(results), stopped);
  }
}
