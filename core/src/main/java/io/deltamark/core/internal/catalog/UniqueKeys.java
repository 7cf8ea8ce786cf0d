package io.deltamark.core.internal.catalog;

import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects tables' unique keys from a catalog that lists them column by column. */
public final class UniqueKeys {
  private final Map<TableName, Map<String, List<String>>> byTable = new HashMap<>();

  /** Appends a column to the key of this name. */
  public void add(TableName table, String key, String column) {
    of(table).computeIfAbsent(key, name -> new ArrayList<>()).add(column);
  }

  /** A table's keys by name, in the order in which they were added. */
  public Map<String, List<String>> of(TableName table) {
    return byTable.computeIfAbsent(table, name -> new LinkedHashMap<>());
  }

  /** The keys that can identify a row, because none of their columns allows NULL. */
  public List<List<String>> notNull(TableName table, List<Column> columns) {
    List<String> notNull = columns.stream().filter(c -> !c.nullable()).map(Column::name).toList();
    return of(table).values().stream().filter(notNull::containsAll).toList();
  }
}
