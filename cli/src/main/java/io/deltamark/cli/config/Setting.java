package io.deltamark.cli.config;

import static java.util.stream.Collectors.joining;

import io.deltamark.cli.config.parsing.DurationParser;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.config.parsing.SizeParser;
import io.deltamark.cli.console.LogFormat;
import io.deltamark.core.DatabaseUrl;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.files.Compression;
import io.deltamark.extract.files.FileFormat;
import io.deltamark.replicate.ColumnSelector;
import io.deltamark.replicate.Deletes;
import io.deltamark.replicate.Replacement;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Something that a flag, an environment variable or the file can set, under one name: {@code
 * --home-schema}, {@code DELTAMARK_HOME_SCHEMA}, {@code home-schema}.
 *
 * @param section the file's mapping that holds it; empty for the top level
 * @param reader takes the value, and the folder that a relative path in it starts from
 */
public record Setting<T>(String section, String name, BiFunction<RawValue, Path, T> reader) {
  public static final Setting<DatabaseUrl> URL =
      of("", "url", value -> value.parse(DatabaseUrl::parse));
  public static final Setting<String> USER = of("", "user", RawValue::text);
  public static final Setting<String> PASSWORD = of("", "password", RawValue::verbatim);
  public static final Setting<Path> PASSWORD_FILE =
      new Setting<>("", "password-file", Setting::path);
  public static final Setting<DatabaseUrl> TARGET =
      of("", "target", value -> value.parse(DatabaseUrl::parse));
  public static final Setting<String> TARGET_USER = of("", "target-user", RawValue::text);
  public static final Setting<String> TARGET_PASSWORD =
      of("", "target-password", RawValue::verbatim);
  public static final Setting<Path> TARGET_PASSWORD_FILE =
      new Setting<>("", "target-password-file", Setting::path);
  public static final Setting<String> HOME_SCHEMA = of("", "home-schema", RawValue::text);
  public static final Setting<Duration> IDLE_TIMEOUT = duration("", "idle-timeout");
  public static final Setting<String> DIALECT = of("", "dialect", RawValue::text);
  public static final Setting<List<String>> GRANT_TO = of("", "grant-to", RawValue::names);
  public static final Setting<List<String>> GRANT_PURGE = of("", "grant-purge", RawValue::names);
  public static final Setting<String> EXCLUDE_TABLES = of("", "exclude-tables", Setting::tableList);
  public static final Setting<Path> STATE = new Setting<>("pull", "state", Setting::path);
  public static final Setting<String> CONSUMER = of("pull", "consumer", RawValue::text);
  public static final Setting<Boolean> KEYS_ONLY = of("pull", "keys-only", RawValue::isTrue);
  public static final Setting<Boolean> RESYNC = of("pull", "resync", RawValue::isTrue);
  public static final Setting<Path> OUT = new Setting<>("pull", "out", Setting::path);
  public static final Setting<FileFormat> FORMAT =
      of("pull", "format", value -> value.parse(FileFormat::parse));
  public static final Setting<Compression> COMPRESS =
      of("pull", "compress", value -> value.parse(Compression::parse));
  public static final Setting<Long> FILE_SIZE =
      of("pull", "file-size", value -> value.parse(SizeParser::parse));
  public static final Setting<Boolean> SPREADSHEET_SAFE =
      of("pull", "spreadsheet-safe", RawValue::isTrue);
  public static final Setting<List<String>> TEXT_COLUMNS =
      of("pull", "text-columns", RawValue::names);
  public static final Setting<Boolean> NO_ADVANCE = of("pull", "no-advance", RawValue::isTrue);
  public static final Setting<Integer> JOBS = of("pull", "jobs", Setting::count);
  public static final Setting<Integer> CHUNK_ROWS = of("pull", "chunk-rows", Setting::count);
  public static final Setting<Duration> OVERLAP = duration("pull", "overlap");
  public static final Setting<Duration> INTERVAL = duration("pull", "interval");
  public static final Setting<Duration> PURGE_OLDER_THAN = duration("pull", "purge-older-than");
  public static final Setting<Integer> METRICS_PORT = of("pull", "metrics-port", Setting::port);
  public static final Setting<String> METRICS_HOST = of("pull", "metrics-host", RawValue::text);
  public static final Setting<Path> SUMMARY = new Setting<>("pull", "summary", Setting::path);
  public static final Setting<LogFormat> LOG_FORMAT =
      of("pull", "log-format", value -> value.parse(LogFormat::parse));
  public static final Setting<Duration> MAX_LAG = duration("status", "max-lag");
  public static final Setting<Duration> OLDER_THAN = duration("purge", "older-than");

  public static final Setting<String> TARGET_SCHEMA = of("sync", "target-schema", RawValue::text);
  public static final Setting<String> SYNC_CONSUMER = of("sync", "consumer", RawValue::text);
  public static final Setting<Boolean> HISTORY = of("sync", "history", RawValue::isTrue);
  public static final Setting<Deletes> DELETES =
      of("sync", "deletes", value -> value.parse(Deletes::parse));
  public static final Setting<List<ColumnSelector>> UNTRACKED =
      of("sync", "untracked", value -> value.parseNames(ColumnSelector::parse));
  public static final Setting<List<Replacement>> REPLACE =
      of(
          "sync",
          "replace",
          value -> value.asList().stream().map(rule -> rule.parse(Replacement::parse)).toList());
  public static final Setting<Path> SCANS = new Setting<>("", "scans", Setting::path);

  static final Setting<Path> CONFIG = new Setting<>("", "config", Setting::path);

  /** The file lists its tables with their options, which {@link ConfigFile} reads. */
  static final Setting<String> TABLES = of("", "tables", Setting::tableList);

  /** Those that the file may hold. */
  public static final List<Setting<?>> ALL =
      List.of(
          URL,
          USER,
          PASSWORD,
          PASSWORD_FILE,
          HOME_SCHEMA,
          IDLE_TIMEOUT,
          DIALECT,
          GRANT_TO,
          GRANT_PURGE,
          EXCLUDE_TABLES,
          STATE,
          CONSUMER,
          KEYS_ONLY,
          RESYNC,
          OUT,
          FORMAT,
          COMPRESS,
          FILE_SIZE,
          SPREADSHEET_SAFE,
          TEXT_COLUMNS,
          NO_ADVANCE,
          JOBS,
          CHUNK_ROWS,
          OVERLAP,
          INTERVAL,
          PURGE_OLDER_THAN,
          METRICS_PORT,
          METRICS_HOST,
          SUMMARY,
          LOG_FORMAT,
          MAX_LAG,
          OLDER_THAN,
          TARGET,
          TARGET_USER,
          TARGET_PASSWORD,
          TARGET_PASSWORD_FILE,
          TARGET_SCHEMA,
          SYNC_CONSUMER,
          HISTORY,
          DELETES,
          UNTRACKED,
          REPLACE,
          SCANS);

  public String flag() {
    return "--" + name;
  }

  public String variable() {
    return "DELTAMARK_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  /** The path that a value names, starting from a folder. */
  public static Path path(RawValue value, Path folder) {
    if (value.text().matches("(?s)[A-Za-z][A-Za-z0-9+.-]+://.*")) {
      throw value.refusal(
          "this is a URL, and only local paths are supported",
          "Name a local file or folder, and copy or mount it");
    }
    try {
      return folder.resolve(value.text());
    } catch (InvalidPathException e) {
      throw value.refusal("this is not a path: " + e.getReason(), "Name a file");
    }
  }

  private static <T> Setting<T> of(String section, String name, Function<RawValue, T> reader) {
    return new Setting<>(section, name, (value, folder) -> reader.apply(value));
  }

  private static Setting<Duration> duration(String section, String name) {
    return of(section, name, value -> value.parse(DurationParser::parse));
  }

  private static String tableList(RawValue value) {
    List<RawValue> lists = value instanceof RawValue.Sequence ? value.asList() : List.of(value);
    return lists.stream()
        .map(list -> list.parse(TableSelector::of).toString())
        .collect(joining(","));
  }

  private static int count(RawValue value) {
    String text = value.text();
    if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) == 0) {
      throw value.refusal("'" + text + "' is not a count", "Give a whole number from 1 up");
    }
    return Integer.parseInt(text);
  }

  private static int port(RawValue value) {
    String text = value.text();
    if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > 65_535) {
      throw value.refusal(
          "'" + text + "' is not a port", "Give a number up to 65535, or 0 for any free port");
    }
    return Integer.parseInt(text);
  }
}
