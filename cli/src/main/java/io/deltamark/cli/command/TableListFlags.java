package io.deltamark.cli.command;

import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --tables} and {@code --exclude-tables}. */
public final class TableListFlags {
  @Option(
      names = "--tables",
      paramLabel = "LIST",
      order = -9,
      description =
          "A comma list of table, schema.table or globs such as 'sales.*'. Default: those in the configuration file.")
  @Nullable List<String> tables;

  @Option(
      names = "--exclude-tables",
      paramLabel = "LIST",
      order = -8,
      description = "Tables or globs to leave out.")
  @Nullable List<String> excluded;

  public ChosenTables choice(Settings settings) {
    return new ChosenTables(settings, joined(tables), joined(excluded));
  }

  /** The lists of a flag that may be repeated, as one. */
  public static @Nullable String joined(@Nullable List<String> lists) {
    return lists == null ? null : String.join(",", lists);
  }
}
