package io.deltamark.extract.internal;

import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Column;
import io.deltamark.core.Finding;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.OwnNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A capture with its table as the snapshot shows it.
 *
 * @param parent in {@code parent} mode, the table whose changes stand for this one's
 */
record CapturedTable(
    Capture capture,
    Table table,
    Shape shape,
    @Nullable CapturedTable parent,
    Exclusions exclusions,
    List<Finding> warnings) {
  TableName name() {
    return table.name();
  }

  List<Column> key() {
    return capture.key().stream().map(table::column).toList();
  }

  /** The columns that a pull sends. */
  List<Column> columns() {

    List<String> key = capture.key();
    return table.columns().stream()
        .filter(column -> !OwnNames.isOwnColumn(column.name()))
        .filter(
            column -> key.contains(column.name()) || !exclusions.columns().contains(column.name()))
        .toList();
  }

  /** The table whose stamps and key log say what changed here. */
  CapturedTable driver() {
    return parent == null ? this : parent;
  }

  /** The shape for the watermark, with all else whose change means that the table starts afresh. */
  Shape markedShape() {
    if (capture.mode().readsWholeTable()) {
      return new Shape("", "", "", Map.of(), Map.of(), exclusions.labels());
    }
    Shape own = shape.withColumns(columns());
    CaptureOptions options = capture.options();
    Map<String, String> labels = new HashMap<>(own.labels());
    labels.putAll(exclusions.labels());
    labels.put(
        "rules",
        Shape.hash(
            capture.key().toString(),
            options.column().orElse(""),
            options.columnZone().getId(),
            options.deletedWhen().orElse(""),
            options.parentColumns().toString()));
    if (parent != null) {
      Shape above = parent.shape();
      // A parent's rows can go with no trigger, by TRUNCATE or with a partition, and theirs with
      // them.
      labels.put(
          "parent",
          Shape.hash(
              parent.capture().installation(),
              Long.toString(parent.capture().generation()),
              above.storage(),
              above.triggers(),
              above.partitions().toString()));
    }
    return new Shape(
        own.storage(), own.triggers(), own.ddl(), own.columns(), own.partitions(), labels);
  }
}
