package io.deltamark.cli.command;

import io.deltamark.cli.config.ComparisonSettings;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.replicate.Side;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** LEFT, RIGHT and the flags that {@code diff} and {@code converge} share. */
public final class ComparisonFlags {
  @Parameters(
      index = "0",
      paramLabel = "LEFT",
      description =
          "A table, a view or a query in the database at --url. Alone, the name of a comparison in the configuration file.")
  String left = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "RIGHT",
      description = "The same; in the target, if one is named.")
  @Nullable String right;

  @Mixin ColumnFlags columns;

  @Option(
      names = "--tolerance",
      paramLabel = "COLUMN=BY",
      order = 5,
      description =
          "Let a column's numbers or timestamps lie this far apart, as in price=0.01 or updated_at=2s.")
  @Nullable List<String> tolerance;

  @Option(
      names = "--same-database",
      order = 6,
      description = "Look for RIGHT at --url, although the environment or the file names a target.")
  @Nullable Boolean sameDatabase;

  @Option(
      names = "--left-as-of",
      paramLabel = "TIME",
      order = 10,
      description =
          "Read LEFT as of an SCN on Oracle, an exported snapshot on PostgreSQL, or a time in UTC on a versioned MariaDB table.")
  @Nullable String leftAsOf;

  @Option(
      names = "--right-as-of",
      paramLabel = "TIME",
      order = 11,
      description = "The same for RIGHT.")
  @Nullable String rightAsOf;

  public ComparisonSettings choice(Settings settings, Map<String, RawValue> more) {
    Map<String, RawValue> flags = columns.values();
    flags.putAll(more);
    ColumnFlags.put(flags, "tolerance", TableListFlags.joined(tolerance));
    ColumnFlags.put(flags, "same-database", sameDatabase);
    if (right == null) {
      return ComparisonSettings.named(settings, left.strip(), flags);
    }
    flags.put("left", new RawValue.Text("LEFT", left));
    flags.put("right", new RawValue.Text("RIGHT", right));
    return new ComparisonSettings(flags);
  }

  /** The two sides at their times. */
  public List<Side> asOf(List<Side> sides) {
    return List.of(
        leftAsOf == null ? sides.get(0) : sides.get(0).at(leftAsOf),
        rightAsOf == null ? sides.get(1) : sides.get(1).at(rightAsOf));
  }
}
