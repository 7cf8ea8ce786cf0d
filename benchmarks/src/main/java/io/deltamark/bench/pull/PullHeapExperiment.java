package io.deltamark.bench.pull;

import io.deltamark.bench.pull.harness.BenchFigure;
import io.deltamark.bench.pull.harness.ExpectedRows;
import io.deltamark.bench.pull.harness.Measurements;
import io.deltamark.bench.pull.harness.PullFixture;
import io.deltamark.bench.pull.harness.ReferenceTable;
import io.deltamark.core.CaptureMode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * Many times more rows than the heap could hold, as changes and as a first pull. On any database.
 */
record PullHeapExperiment(int rows, CaptureMode mode) implements PullExperiment {
  @Override
  public String title() {
    return String.format(
        Locale.ROOT, "%,d rows in %s mode through a 128 MB heap, checked as they come", rows, mode);
  }

  @Override
  public List<BenchFigure> run(PullFixture lab) throws IOException, InterruptedException {
    ReferenceTable table = new ReferenceTable(lab, "objects");
    lab.install(table.name(), mode);
    Path before = lab.file("before");
    lab.firstPull(before, ExpectedRows.none()).run();
    table.fill(1, rows);
    return List.of(pull(lab, "as changes", before), pull(lab, "as a first pull", lab.file("none")));
  }

  private BenchFigure pull(PullFixture lab, String name, Path state)
      throws IOException, InterruptedException {
    Duration time = lab.pull(state).timeThroughPipe(ExpectedRows.all(rows, 0)::checkPull);
    return BenchFigure.rate(name, rows, Measurements.of(time.toNanos() / 1e6));
  }
}
