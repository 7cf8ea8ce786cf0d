package io.deltamark.replicate.internal.sync;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.TableName;
import io.deltamark.core.text.Json;
import io.deltamark.replicate.Deletes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a target remembers of one table.
 *
 * @param columns the source's, when the target's were last brought in line with them; their logical
 *     types are not kept
 */
record SyncedTableState(
    TableName source,
    TableName target,
    boolean history,
    Deletes deletes,
    Status standing,
    List<String> key,
    List<Column> columns) {
  static final String KIND = "table";

  /** How far a table's rows can be trusted. */
  enum Status {
    /** No pull has been committed to it. */
    NEW,
    /** It has to be compared with all of the source's rows. */
    STALE,
    SYNCED
  }

  SyncedTableState with(Status other) {
    return new SyncedTableState(source, target, history, deletes, other, key, columns);
  }

  Map<String, String> asChange() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("source", List.of(source.schema(), source.name()));
    json.put("target", List.of(target.schema(), target.name()));
    json.put("kind", history ? "history" : "mirror");
    json.put("deletes", deletes.toString());
    json.put("standing", standing.name());
    json.put("key", key);
    json.put(
        "columns",
        columns.stream()
            .map(
                column ->
                    List.of(
                        column.name(),
                        column.declaredType(),
                        Boolean.toString(column.nullable()),
                        column.id()))
            .toList());
    return Map.of(SyncState.item(KIND, source), Json.write(json));
  }

  static SyncedTableState parse(String text) {
    Map<String, Object> json = Json.parseObject(text);
    return new SyncedTableState(
        table(json.get("source")),
        table(json.get("target")),
        Json.text(json.get("kind")).equals("history"),
        Deletes.parse(Json.text(json.get("deletes"))),
        Status.valueOf(Json.text(json.get("standing"))),
        texts(json.get("key")),
        Json.array(json.get("columns")).stream()
            .map(SyncedTableState::texts)
            .map(
                parts ->
                    new Column(
                        parts.get(0),
                        ColumnType.of(ColumnType.Kind.OTHER),
                        parts.get(1),
                        Boolean.parseBoolean(parts.get(2)),
                        parts.get(3)))
            .toList());
  }

  static TableName table(@Nullable Object json) {
    return new TableName(texts(json).get(0), texts(json).get(1));
  }

  static List<String> texts(@Nullable Object json) {
    return Json.array(json).stream().map(Json::text).toList();
  }
}
