package io.deltamark.extract.internal.source;

import io.deltamark.core.Column;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;

/** The SQL with which one database cuts a table into ranges of its key, inside one snapshot. */
public interface KeyRangeSyntax {
  /** Whether {@link #compare} can write values of this column. */
  default boolean canCompare(Column column) {
    return true;
  }

  /**
   * Compares a column with a value, as the key's index does.
   *
   * @param value as {@link io.deltamark.core.Row#text} gave it
   */
  Sql compare(Column column, Sql reference, String operator, String value);

  /** The ORDER BY item for the order that {@link #compare} follows. */
  default Sql sortKey(Column column, Sql reference) {
    return reference;
  }

  /** The clause that skips some rows and keeps at most so many of the rest. */
  Sql limitClause(long skipped, long kept);

  /** What the order of these columns depends on besides their declared types. */
  default String collationRules(List<Column> columns) {
    return "";
  }

  /** Called before the queries that look for the end of a chunk. */
  default void beforeBoundSearch() {}
}
