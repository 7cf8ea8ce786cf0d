package io.deltamark.cli.command;

import io.deltamark.cli.config.TableOption;
import io.deltamark.cli.config.TableOptionValues;
import io.deltamark.cli.config.parsing.RawValue;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The table options that also make sense in a pull, for a table that has nothing installed. */
public class ReadingFlags {
  @Option(
      names = "--key",
      paramLabel = "COLUMNS",
      order = 20,
      description =
          "The key, for a table with no primary key. Its columns must be unique together and NOT NULL.")
  @Nullable String key;

  @Option(
      names = "--column",
      paramLabel = "COLUMN",
      order = 21,
      description = "A last-modified column that the application keeps. Implies clock mode.")
  @Nullable String column;

  @Option(
      names = "--column-zone",
      paramLabel = "ZONE",
      order = 22,
      description = "The time zone of --column, if its type has none. Default: UTC.")
  @Nullable String columnZone;

  @Option(
      names = "--deleted-when",
      paramLabel = "SQL",
      order = 23,
      description = "The condition under which a row counts as deleted. Implies clock mode.")
  @Nullable String deletedWhen;

  @Option(
      names = "--exclude-columns",
      paramLabel = "COLUMNS",
      order = 24,
      description = "Columns to leave out of the output.")
  @Nullable String excludeColumns;

  @Option(
      names = "--on-partition-drop",
      paramLabel = "POLICY",
      order = 25,
      description = "What a pull does when a partition has gone: reset (default), ignore or stop.")
  @Nullable String onPartitionDrop;

  /** These options, with the text of {@code --mode} or null. */
  public final TableOptionValues withMode(@Nullable String mode) {
    Map<TableOption, RawValue> values = new EnumMap<>(TableOption.class);
    put(values, TableOption.MODE, mode);
    addTo(values);
    return new TableOptionValues(values);
  }

  public void addTo(Map<TableOption, RawValue> values) {
    put(values, TableOption.KEY, key);
    put(values, TableOption.COLUMN, column);
    put(values, TableOption.COLUMN_ZONE, columnZone);
    put(values, TableOption.DELETED_WHEN, deletedWhen);
    put(values, TableOption.EXCLUDE_COLUMNS, excludeColumns);
    put(values, TableOption.ON_PARTITION_DROP, onPartitionDrop);
  }

  public static void put(
      Map<TableOption, RawValue> values, TableOption option, @Nullable Object flag) {
    if (flag != null) {
      values.put(option, new RawValue.Text("--" + option.key(), flag.toString()));
    }
  }
}
