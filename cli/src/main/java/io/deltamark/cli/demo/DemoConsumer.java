package io.deltamark.cli.demo;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.jr.ob.JSON;
import io.deltamark.cli.report.TextTableBuilder;
import io.deltamark.core.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What a consumer holds after applying pulls in order: each table's rows, by key. */
final class DemoConsumer {
  private final Map<String, Map<Object, Map<String, Object>>> tables = new HashMap<>();

  /** Applies a pull's JSON Lines, and returns them in columns. */
  String apply(String pull) {
    TextTableBuilder output = new TextTableBuilder("OP", "TABLE", "KEY", "ROW");
    for (String line : pull.lines().toList()) {
      Map<String, Object> change = parse(line);
      String operation = Json.text(change.get("op"));
      if (operation.equals("watermark")) {
        continue;
      }
      String table = Json.text(change.get("table"));
      Map<String, Object> key = Json.object(change.getOrDefault("key", Map.of()));
      Map<String, Object> row = Json.object(change.getOrDefault("row", Map.of()));
      switch (operation) {
        case "reset" -> rowsByKey(table).clear();
        case "delete" -> rowsByKey(table).remove(key);
        default -> rowsByKey(table).put(key, row);
      }
      output.addRow(operation, table, values(key, Set.of()), values(row, key.keySet()));
    }
    return output.toString();
  }

  /** These columns of a table's rows, as text. */
  Set<Map<String, String>> rows(String table, List<String> columns) {
    return rowsByKey(table).values().stream()
        .map(
            row ->
                columns.stream()
                    .collect(
                        Collectors.toMap(
                            column -> column, column -> String.valueOf(row.get(column)))))
        .collect(Collectors.toSet());
  }

  private static Map<String, Object> parse(String line) {
    try {
      return JSON.std.with(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS).mapFrom(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Map<Object, Map<String, Object>> rowsByKey(String table) {
    return tables.computeIfAbsent(table, first -> new HashMap<>());
  }

  private static String values(Map<String, Object> columns, Set<String> except) {
    return columns.entrySet().stream()
        .filter(column -> !except.contains(column.getKey()))
        .map(column -> String.valueOf(column.getValue()))
        .collect(joining(", "));
  }
}
