package io.deltamark.extract.internal.folder;

import io.deltamark.core.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A finished file.
 *
 * @param path from the pull's folder, with a forward slash
 * @param setAside per column, how many values its Parquet type could not hold
 */
public record DataFile(String path, long rows, long bytes, Map<String, Long> setAside) {
  public Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("path", path);
    json.put("rows", rows);
    json.put("bytes", bytes);
    if (!setAside.isEmpty()) {
      json.put("set_aside", setAside);
    }
    return json;
  }

  static List<DataFile> listFrom(@Nullable Object json) {
    return Json.array(json).stream().map(Json::object).map(DataFile::from).toList();
  }

  private static DataFile from(Map<String, Object> json) {
    Map<String, Long> setAside = new TreeMap<>();
    Json.object(json.getOrDefault("set_aside", Map.of()))
        .forEach((column, count) -> setAside.put(column, Json.number(count)));
    return new DataFile(
        Json.text(json.get("path")),
        Json.number(json.get("rows")),
        Json.number(json.get("bytes")),
        setAside);
  }
}
