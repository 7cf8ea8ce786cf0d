package io.deltamark.bench.pull;

import io.deltamark.bench.pull.harness.BenchFigure;
import io.deltamark.bench.pull.harness.Measurements;
import io.deltamark.bench.pull.harness.PullFixture;
import io.deltamark.bench.pull.harness.ReferenceTable;
import io.deltamark.core.CaptureMode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Many times more rows than the heap could hold: as a first load, and as one pull of changes. */
record SyncHeapExperiment(int rows) implements PullExperiment {
  @Override
  public String title() {
    return String.format(Locale.ROOT, "Sync of %,d rows through a 128 MB heap", rows);
  }

  @Override
  public List<BenchFigure> run(PullFixture lab) throws IOException, InterruptedException {
    ReferenceTable table = new ReferenceTable(lab, "objects");
    lab.install(table.name(), CaptureMode.LOG);
    String target = lab.recreateTarget();
    SyncSpeedExperiment.sync(lab, target, 0, 0);
    table.fill(1, rows);
    Duration changes = SyncSpeedExperiment.sync(lab, target, rows, 0);
    Duration load = SyncSpeedExperiment.sync(lab, lab.recreateTarget(), rows, 0);
    return List.of(
        BenchFigure.rate(
            "as changes, in one transaction", rows, Measurements.of(changes.toNanos() / 1e6)),
        BenchFigure.rate("as a first load", rows, Measurements.of(load.toNanos() / 1e6)));
  }
}
