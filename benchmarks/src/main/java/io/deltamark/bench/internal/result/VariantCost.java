package io.deltamark.bench.internal.result;

import static java.util.Objects.requireNonNull;

import io.deltamark.bench.Variant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** One variant's runs of a task, each compared with the bare run of the same round. */
public record VariantCost(
    Variant variant, List<TrialResult> results, Map<Integer, TrialResult> bareByRound) {
  public MedianRange seconds() {
    return paired((own, bare) -> own.nanos() / 1e9);
  }

  /** Time with the triggers over time without. */
  public MedianRange ratio() {
    return paired((own, bare) -> own.nanos() / bare.nanos());
  }

  public MedianRange addedMicrosPerRow() {
    return paired((own, bare) -> (own.nanos() - bare.nanos()) / 1e3 / own.rows());
  }

  public Optional<MedianRange> logBytesPerRow() {
    return MedianRange.of(
        results.stream()
            .flatMapToDouble(
                own -> own.logBytes().stream().mapToDouble(bytes -> (double) bytes / own.rows())));
  }

  public Optional<MedianRange> hotShare() {
    return MedianRange.of(results.stream().flatMapToDouble(own -> own.hotShare().stream()));
  }

  /** The median per row of what a run used beyond its bare run, plus what it cost later. */
  double addedPerRow(ToDoubleFunction<TrialResult> used, ToDoubleFunction<TrialResult> later) {
    return paired(
            (own, bare) -> {
              double added = Math.max(0, used.applyAsDouble(own) - used.applyAsDouble(bare));
              return (added + later.applyAsDouble(own)) / own.rows();
            })
        .median();
  }

  private MedianRange paired(ToDoubleBiFunction<TrialResult, TrialResult> figure) {
    DoubleStream values =
        results.stream()
            .mapToDouble(
                own -> figure.applyAsDouble(own, requireNonNull(bareByRound.get(own.round()))));
    return MedianRange.of(values).orElseThrow();
  }
}
