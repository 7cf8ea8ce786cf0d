package io.deltamark.extract.internal;

import static java.util.stream.Collectors.joining;

import io.deltamark.core.Column;
import io.deltamark.core.internal.values.StableHash;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the catalog showed of a table, to notice the changes that fire no trigger. Values are short
 * hashes that only need to differ when the thing does.
 *
 * @param storage changes when the table is truncated, rewritten or replaced
 * @param triggers changes when a capture trigger or the key log is touched
 * @param ddl where columns have no ids, changes on DDL; else empty
 * @param columns by name; with ids, a renamed column keeps its value
 * @param partitions by id
 * @param labels definitions that values depend on, such as enum labels, by id
 */
public record TableShape(
    String storage,
    String triggers,
    String ddl,
    Map<String, String> columns,
    Map<String, String> partitions,
    Map<String, String> labels) {
  /** Where columns have no ids, the label that holds their {@link #hashedList}. */
  public static final String COLUMN_ORDER = "order";

  /** Where {@code ddl} also moves when an index comes or goes, the label that says so. */
  public static final String INDEXES = "indexes";

  /**
   * Where a column can be dropped and added with no other trace, the label that lists its indexes.
   */
  public static final String INDEX_LIST = "index-list";

  /**
   * Where {@code triggers} includes a key column's version, the label that lists: the triggers
   * alone, that version, that column's settings, and then the version and settings of another
   * column.
   */
  public static final String WITNESSES = "witnesses";

  public static final TableShape EMPTY = new TableShape("", "", "", Map.of(), Map.of(), Map.of());

  public TableShape {
    columns = Collections.unmodifiableSortedMap(new TreeMap<>(columns));
    partitions = Collections.unmodifiableSortedMap(new TreeMap<>(partitions));
    labels = Collections.unmodifiableSortedMap(new TreeMap<>(labels));
  }

  /** A value for a shape. */
  public static String hash(String... parts) {
    return StableHash.hex(10, List.of(parts));
  }

  /** The value of a label that is a list, such as {@link #COLUMN_ORDER}. */
  public static String hashedList(List<String> columns) {
    return columns.stream().map(column -> StableHash.hex(6, List.of(column))).collect(joining(","));
  }

  /** This shape with the given columns, which readers leave to the engine. */
  public TableShape withColumns(List<Column> pulled) {
    Map<String, String> prints = new HashMap<>();
    // Not a hash: the few types in use compress to less, and cost nothing to compute.
    pulled.forEach(column -> prints.put(column.name(), column.id() + ":" + column.declaredType()));
    return new TableShape(storage, triggers, ddl, prints, partitions, labels);
  }
}
