package io.deltamark.core;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/**
 * A table as the dictionary describes it.
 *
 * @param key the primary key, else a not-null unique key, else empty
 */
public record Table(TableName name, List<Column> columns, List<String> key) {
  public Table {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }

  /** The column of exactly this name. */
  public Optional<Column> find(String column) {
    return columns.stream().filter(c -> c.name().equals(column)).findFirst();
  }

  /** The column of exactly this name, or a refusal that names it. */
  public Column column(String column) {
    Optional<Column> found = find(column);
    if (found.isEmpty()) {
      String names = columns.stream().map(Column::name).collect(joining(", "));
      throw new RefusedException(name, "it has no column " + column, "Its columns are " + names);
    }
    return found.get();
  }

  /** The key's columns, in key order. */
  public List<Column> keyColumns() {
    return key.stream().map(this::column).toList();
  }
}
