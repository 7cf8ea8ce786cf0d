package io.deltamark.bench.pull;

import io.deltamark.bench.pull.harness.BenchFigure;
import io.deltamark.bench.pull.harness.PullFixture;
import java.io.IOException;
import java.util.List;

/** One question about speed or memory, answered in a database of its own. */
interface PullExperiment {
  /** What is measured, with its sizes. */
  String title();

  List<BenchFigure> run(PullFixture fixture) throws IOException, InterruptedException;
}
