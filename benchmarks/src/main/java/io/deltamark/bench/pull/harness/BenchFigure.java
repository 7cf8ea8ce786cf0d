package io.deltamark.bench.pull.harness;

import java.util.Locale;
import java.util.Optional;

/** One line of the report. Its median is held against the target, if it has one. */
public record BenchFigure(
    String name, Measurements samples, Unit unit, Optional<Threshold> target) {
  public enum Unit {
    RATIO("%.2f", "x"),
    PERCENT("%.2f", "%"),
    MILLISECONDS("%,.1f", " ms"),
    ROWS_PER_SECOND("%,.0f", " rows/s");

    private final String digits;
    private final String suffix;

    Unit(String digits, String suffix) {
      this.digits = digits;
      this.suffix = suffix;
    }

    String number(double value) {
      return String.format(Locale.ROOT, digits, value);
    }
  }

  record Threshold(double limit, boolean upper) {}

  public static BenchFigure ratio(String name, Measurements dividend, Measurements divisor) {
    return new BenchFigure(name, dividend.dividedBy(divisor), Unit.RATIO, Optional.empty());
  }

  public static BenchFigure time(String name, Measurements millis) {
    return new BenchFigure(name, millis, Unit.MILLISECONDS, Optional.empty());
  }

  public static BenchFigure rate(String name, long rows, Measurements millis) {
    return new BenchFigure(name, millis.rate(rows), Unit.ROWS_PER_SECOND, Optional.empty());
  }

  public BenchFigure atMost(double limit) {
    return new BenchFigure(name, samples, unit, Optional.of(new Threshold(limit, true)));
  }

  public BenchFigure atLeast(double limit) {
    return new BenchFigure(name, samples, unit, Optional.of(new Threshold(limit, false)));
  }

  public boolean missed() {
    double median = samples.median();
    return target.filter(t -> t.upper() ? median > t.limit() : median < t.limit()).isPresent();
  }

  public String line() {
    int count = samples.values().size();
    String spread =
        count == 1
            ? ""
            : unit.number(samples.percentile(0))
                + " to "
                + unit.number(samples.percentile(100))
                + ", n="
                + count;
    String verdict =
        target
            .map(
                t ->
                    (missed() ? "MISSED: " : "met: ")
                        + (t.upper() ? "at most " : "at least ")
                        + unit.number(t.limit())
                        + unit.suffix)
            .orElse("");
    return String.format(
            Locale.ROOT,
            "  %-58s %16s  %-28s %s",
            name,
            unit.number(samples.median()) + unit.suffix,
            spread,
            verdict)
        .stripTrailing();
  }
}
