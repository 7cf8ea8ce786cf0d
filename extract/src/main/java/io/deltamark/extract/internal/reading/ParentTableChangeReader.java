package io.deltamark.extract.internal.reading;

import io.deltamark.core.Column;
import io.deltamark.extract.internal.selection.CapturedTable;
import io.deltamark.extract.internal.watermark.ShapeChange;
import java.util.List;

/** For each changed parent, clears its rows in this table and then sends those that remain. */
final class ParentTableChangeReader extends ChangeReader {
  @Override
  void addQueries(
      CapturedTable table,
      ChangedKeyQueries parents,
      ShapeChange change,
      TableQueryBuilder queries) {
    List<Column> foreignKey =
        table.capture().options().parentColumns().stream().map(table.table()::column).toList();
    queries.clearByKeys(parents, foreignKey);
    queries.upsertAdditions(change);
    queries.upsertByKeys(parents, foreignKey);
  }
}
