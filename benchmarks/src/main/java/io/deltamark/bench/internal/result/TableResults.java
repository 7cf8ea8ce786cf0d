package io.deltamark.bench.internal.result;

import io.deltamark.core.TableName;
import java.util.List;
import java.util.Optional;

/**
 * What was found on one table.
 *
 * @param table the user's table that was copied; empty for the reference table
 */
public record TableResults(
    Optional<TableName> table,
    List<VariantComparison> comparisons,
    Optional<DailyCostForecast> forecast,
    List<String> notes) {
  public String heading() {
    return table.map(name -> "Like " + name).orElse("The reference table, 22 columns");
  }
}
