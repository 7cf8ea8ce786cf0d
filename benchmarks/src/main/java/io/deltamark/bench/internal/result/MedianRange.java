package io.deltamark.bench.internal.result;

import java.util.Optional;
import java.util.stream.DoubleStream;

/** The median of some runs, with the least and the greatest. */
public record MedianRange(double median, double min, double max) {
  /** Empty if there are no values. */
  public static Optional<MedianRange> of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int count = sorted.length;
    if (count == 0) {
      return Optional.empty();
    }
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    return Optional.of(new MedianRange(median, sorted[0], sorted[count - 1]));
  }
}
