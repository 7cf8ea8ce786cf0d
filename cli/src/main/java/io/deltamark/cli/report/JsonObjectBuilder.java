package io.deltamark.cli.report;

import io.deltamark.core.TableName;
import io.deltamark.core.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A JSON object whose members keep their order. */
public final class JsonObjectBuilder {
  private final Map<String, Object> members = new LinkedHashMap<>();

  /** The top of a report, which starts with the version of its layout. */
  public static JsonObjectBuilder report() {
    return new JsonObjectBuilder().with("version", 1);
  }

  public static JsonObjectBuilder of(TableName table) {
    return new JsonObjectBuilder().with("schema", table.schema()).with("table", table.name());
  }

  /** Adds a text, a number, a boolean or a list of them. */
  public JsonObjectBuilder with(String name, Object value) {
    members.put(name, value);
    return this;
  }

  public <T> JsonObjectBuilder withEach(
      String name, List<T> items, Function<T, JsonObjectBuilder> toJson) {
    return with(name, items.stream().map(item -> toJson.apply(item).members).toList());
  }

  public String toLine() {
    return Json.write(members) + "\n";
  }
}
