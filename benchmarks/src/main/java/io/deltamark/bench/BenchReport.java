package io.deltamark.bench;

import io.deltamark.bench.internal.result.BenchResults;
import io.deltamark.bench.report.HtmlBenchReport;
import io.deltamark.bench.report.JsonBenchReport;
import io.deltamark.bench.report.OverheadChart;
import io.deltamark.bench.report.TextBenchReport;

/** What a benchmark found, in each of its formats. */
public final class BenchReport {
  private final BenchResults results;

  BenchReport(BenchResults results) {
    this.results = results;
  }

  /** Tables for a terminal. */
  public String text() {
    return TextBenchReport.of(results);
  }

  /** Every figure and every run, with a format version. */
  public String json() {
    return JsonBenchReport.of(results);
  }

  /** One page with charts, which loads nothing else. */
  public String html() {
    return HtmlBenchReport.of(results);
  }

  /** A chart of the first three workloads. */
  public String svg() {
    return OverheadChart.summary(results);
  }
}
