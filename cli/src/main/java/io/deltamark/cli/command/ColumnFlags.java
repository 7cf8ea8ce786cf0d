package io.deltamark.cli.command;

import io.deltamark.cli.config.parsing.RawValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The flags that choose a key, columns and rows, for {@code diff}, {@code converge} and {@code
 * squash}.
 */
public final class ColumnFlags {
  @Option(
      names = "--key",
      paramLabel = "COLUMNS",
      order = 1,
      description =
          "The columns by which rows are matched. In a comparison, the default is the dictionary's key.")
  @Nullable List<String> key;

  @Option(
      names = "--columns",
      paramLabel = "COLUMNS",
      order = 2,
      description = "Compare only these columns.")
  @Nullable List<String> columns;

  @Option(
      names = "--exclude",
      paramLabel = "COLUMNS",
      order = 3,
      description = "Do not compare these columns.")
  @Nullable List<String> exclude;

  @Option(
      names = "--where",
      paramLabel = "SQL",
      order = 4,
      description = "Only the rows that meet this condition.")
  @Nullable String where;

  /** Those that were given, by their key in the file. */
  public Map<String, RawValue> values() {
    Map<String, RawValue> values = new HashMap<>();
    put(values, "key", TableListFlags.joined(key));
    put(values, "columns", TableListFlags.joined(columns));
    put(values, "exclude", TableListFlags.joined(exclude));
    put(values, "where", where);
    return values;
  }

  public static void put(Map<String, RawValue> values, String key, @Nullable Object flag) {
    if (flag != null) {
      values.put(key, new RawValue.Text("--" + key, flag.toString()));
    }
  }
}
