package io.deltamark.bench.internal.result;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.deltamark.bench.Variant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All variants on one task, the bare table first. */
public record VariantComparison(WriteTask task, long rows, int runs, List<VariantCost> costs) {
  /** One for each task, in the order in which the tasks first appear. */
  public static List<VariantComparison> of(List<TrialResult> results) {
    return results.stream()
        .collect(groupingBy(TrialResult::task, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(VariantComparison::ofOneTask)
        .toList();
  }

  private static VariantComparison ofOneTask(List<TrialResult> results) {
    Map<Variant, List<TrialResult>> byVariant =
        results.stream().collect(groupingBy(TrialResult::variant, TreeMap::new, toList()));
    Map<Integer, TrialResult> bare =
        requireNonNull(byVariant.get(Variant.NONE)).stream()
            .collect(toMap(TrialResult::round, result -> result));
    List<VariantCost> costs = new ArrayList<>();
    byVariant.forEach((variant, own) -> costs.add(new VariantCost(variant, own, bare)));
    return new VariantComparison(results.get(0).task(), results.get(0).rows(), bare.size(), costs);
  }

  /** The title, with the size and the number of runs. */
  public String heading() {
    return "%s: %s rows, %s %s"
        .formatted(task.title(), UnitFormat.count((double) rows), runs, runs == 1 ? "run" : "runs");
  }

  /** The costs of the variants that have triggers. */
  public List<VariantCost> withTriggers() {
    return costs.subList(1, costs.size());
  }
}
