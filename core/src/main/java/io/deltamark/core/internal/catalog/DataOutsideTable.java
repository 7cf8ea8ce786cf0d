package io.deltamark.core.internal.catalog;

import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Data that is related to a table but is not in its rows. A table's rows include those of its
 * partitions, but not those of tables that inherit from it.
 *
 * @param children the tables that inherit from it
 * @param isHypertable whether those are TimescaleDB's chunks, which hold all of its rows
 * @param routesInserts whether a trigger or rule may put its new rows into those
 * @param largeObjects the columns whose values may be only the numbers of large objects
 */
public record DataOutsideTable(
    List<TableName> children,
    boolean isHypertable,
    boolean routesInserts,
    List<String> largeObjects) {
  public static final DataOutsideTable NOTHING =
      new DataOutsideTable(List.of(), false, false, List.of());

  /** The table as a FROM item, or as the target of an UPDATE or DELETE. */
  public Sql ownRows(Dialect dialect, TableName table) {
    return Sql.of(children.isEmpty() || isHypertable ? "%s" : "ONLY %s", dialect.table(table));
  }

  /**
   * What a pull of the table leaves out.
   *
   * @param covered the tables that are captured too
   * @param sent says whether a column is sent
   */
  public List<Finding> findings(TableName table, Set<TableName> covered, Predicate<String> sent) {
    if (isHypertable) {
      return List.of(
          Finding.problem(
              table,
              "it is a TimescaleDB hypertable, whose rows cannot be captured",
              "Leave it out with --exclude-tables; diff and converge work on it"));
    }
    List<Finding> findings = new ArrayList<>();
    List<TableName> uncovered =
        children.stream().filter(child -> !covered.contains(child)).toList();
    if (!uncovered.isEmpty()) {
      String others =
          uncovered.size() == 1
              ? ", which inherits"
              : " and " + (uncovered.size() - 1) + " more, which inherit";
      findings.add(
          Finding.warning(
              table,
              "the rows of " + uncovered.get(0) + others + " from it, are not among its own",
              "A child is copied only if it is captured as a table of its own"));
    }
    for (String column : largeObjects.stream().filter(sent).toList()) {
      findings.add(
          Finding.warning(
              table,
              "column "
                  + column
                  + " may refer to a large object, of which only the number is copied",
              "Keep the bytes in a bytea column, or leave the column out with --exclude-columns"));
    }
    return findings;
  }
}
