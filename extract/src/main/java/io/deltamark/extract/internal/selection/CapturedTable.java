package io.deltamark.extract.internal.selection;

import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Column;
import io.deltamark.core.Finding;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.extract.internal.TableShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A capture with its table as the snapshot shows it.
 *
 * @param parent in {@code parent} mode, the table whose changes stand for this one's
 */
public record CapturedTable(
    Capture capture,
    Table table,
    TableShape shape,
    @Nullable CapturedTable parent,
    ColumnExclusions exclusions,
    List<Finding> warnings) {
  public TableName name() {
    return table.name();
  }

  public List<Column> key() {
    return capture.key().stream().map(table::column).toList();
  }

  /** The columns that a pull sends. */
  public List<Column> columns() {

    List<String> key = capture.key();
    return table.columns().stream()
        .filter(column -> !ReservedNames.isReservedColumn(column.name()))
        .filter(
            column -> key.contains(column.name()) || !exclusions.columns().contains(column.name()))
        .toList();
  }

  /** The table whose stamps and key log say what changed here. */
  public CapturedTable trackedTable() {
    return parent == null ? this : parent;
  }

  /** The shape for the watermark, with all else whose change means that the table starts afresh. */
  public TableShape watermarkShape() {
    if (capture.mode().readsWholeTable()) {
      return new TableShape("", "", "", Map.of(), Map.of(), exclusions.labels());
    }
    TableShape own = shape.withColumns(columns());
    CaptureOptions options = capture.options();
    Map<String, String> labels = new HashMap<>(own.labels());
    labels.putAll(exclusions.labels());
    labels.put(
        "rules",
        TableShape.hash(
            capture.key().toString(),
            options.column().orElse(""),
            options.columnZone().getId(),
            options.deletedWhen().orElse(""),
            options.parentColumns().toString()));
    if (parent != null) {
      TableShape above = parent.shape();
      // A parent's rows can go with no trigger, by TRUNCATE or with a partition, and theirs with
      // them.
      labels.put(
          "parent",
          TableShape.hash(
              parent.capture().installation(),
              Long.toString(parent.capture().generation()),
              above.storage(),
              above.triggers(),
              above.partitions().toString()));
    }
    return new TableShape(
        own.storage(), own.triggers(), own.ddl(), own.columns(), own.partitions(), labels);
  }
}
