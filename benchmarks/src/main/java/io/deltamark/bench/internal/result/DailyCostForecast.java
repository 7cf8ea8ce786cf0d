package io.deltamark.bench.internal.result;

import io.deltamark.bench.Variant;
import io.deltamark.bench.internal.workload.TableCopyTrials;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleBiFunction;

/**
 * What a day of a table's writes would cost in each mode. Statistics count rows and not statements,
 * so each mode has two figures: all rows written in bulk, and each by a statement of its own.
 */
public record DailyCostForecast(WriteCounts writes, List<VariantForecast> modes) {
  /** One mode's figures. */
  public record VariantForecast(Variant variant, DailyCost inBulk, DailyCost rowByRow) {}

  /** What capture adds in a day, sealing and purge included. */
  public record DailyCost(double seconds, OptionalDouble logBytes, double storedBytes) {}

  public static DailyCostForecast of(WriteCounts writes, List<VariantComparison> comparisons) {
    List<VariantForecast> modes = new ArrayList<>();
    for (VariantCost cost : comparisons.get(0).withTriggers()) {
      Variant variant = cost.variant();
      modes.add(
          new VariantForecast(
              variant,
              day(writes, costs(comparisons, TableCopyTrials.BULK, variant)),
              day(writes, costs(comparisons, TableCopyTrials.SINGLE, variant))));
    }
    return new DailyCostForecast(writes, modes);
  }

  private static Map<DmlOperation, VariantCost> costs(
      List<VariantComparison> comparisons, List<WriteTask> tasks, Variant variant) {
    Map<DmlOperation, VariantCost> costs = new EnumMap<>(DmlOperation.class);
    for (VariantComparison comparison : comparisons) {
      for (VariantCost cost : comparison.costs()) {
        if (cost.variant() == variant && tasks.contains(comparison.task())) {
          costs.put(comparison.task().operation(), cost);
        }
      }
    }
    return costs;
  }

  private static DailyCost day(WriteCounts writes, Map<DmlOperation, VariantCost> costs) {
    double nanos =
        perDay(
            writes,
            costs,
            (own, bare) -> Math.max(0, own.nanos() - bare.nanos()) + own.aftermath().nanos());
    double log =
        perDay(
            writes,
            costs,
            (own, bare) ->
                Math.max(0, own.logBytes().orElse(0) - bare.logBytes().orElse(0))
                    + own.aftermath().logBytes());
    double stored =
        perDay(
            writes,
            costs,
            (own, bare) ->
                Math.max(0, own.aftermath().storedBytes() - bare.aftermath().storedBytes()));
    boolean logKnown = costs.values().stream().allMatch(c -> c.logBytesPerRow().isPresent());
    return new DailyCost(
        nanos / 1e9, logKnown ? OptionalDouble.of(log) : OptionalDouble.empty(), stored);
  }

  private static double perDay(
      WriteCounts writes,
      Map<DmlOperation, VariantCost> costs,
      ToDoubleBiFunction<TrialResult, TrialResult> added) {
    double total = 0;
    for (Map.Entry<DmlOperation, VariantCost> entry : costs.entrySet()) {
      total +=
          writes.perDay(entry.getKey())
              * entry.getValue().median((own, bare) -> added.applyAsDouble(own, bare) / own.rows());
    }
    return total;
  }
}
