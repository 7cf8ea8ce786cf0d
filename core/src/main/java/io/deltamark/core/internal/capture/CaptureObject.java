package io.deltamark.core.internal.capture;

import io.deltamark.core.TableName;
import io.deltamark.core.text.Json;
import io.deltamark.core.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A database object that a capture consists of.
 *
 * @param table the table that holds it, for a column, index or trigger
 * @param name its name as the dictionary stores it; objects with no table are in the home schema
 */
public record CaptureObject(Kind kind, @Nullable TableName table, String name) {
  /** The kinds of object, in the order in which it is safe to drop them. */
  public enum Kind {
    TRIGGER,
    INDEX,
    COLUMN,
    VIEW,
    ROUTINE,
    TABLE
  }

  /**
   * The stored form: a JSON array of {@code [kind, name]}, with schema and table added for an
   * object that is on another table than the captured one. The captured table's own schema is
   * written empty.
   */
  public static String toJson(List<CaptureObject> objects, TableName captured) {
    return Json.write(objects.stream().map(object -> object.fields(captured)).toList());
  }

  private List<String> fields(TableName captured) {
    String lowerKind = kind.name().toLowerCase(Locale.ROOT);
    if (table == null || table.equals(captured)) {
      return List.of(lowerKind, name);
    }
    String schema = table.schema().equals(captured.schema()) ? "" : table.schema();
    return List.of(lowerKind, name, schema, table.name());
  }

  /** Reads the stored form. */
  public static List<CaptureObject> fromJson(String json, TableName captured) {
    List<CaptureObject> objects = new ArrayList<>();
    for (Object item : Json.array(Json.parse(json))) {
      List<String> fields = Json.array(item).stream().map(Json::text).toList();
      Kind kind = Kind.valueOf(fields.get(0).toUpperCase(Locale.ROOT));
      TableName table =
          switch (kind) {
            case TRIGGER, INDEX, COLUMN ->
                fields.size() > 2
                    ? new TableName(
                        fields.get(2).isEmpty() ? captured.schema() : fields.get(2), fields.get(3))
                    : captured;
            case VIEW, ROUTINE, TABLE -> null;
          };
      objects.add(new CaptureObject(kind, table, fields.get(1)));
    }
    return objects;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " " + Printable.escape(name);
  }
}
