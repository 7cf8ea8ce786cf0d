package io.deltamark.cli.command;

import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.pipeline.PullOutputOptions;
import io.deltamark.core.RefusedException;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.files.FileFormat;
import io.deltamark.extract.files.FileOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --out}, {@code --format} and the flags that go with them. */
public final class OutputFlags {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      order = 30,
      description = "Write each pull as files in a new subfolder of DIR, and print its path.")
  @Nullable String out;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 31,
      description =
          "jsonl (default), csv, parquet or debezium. Without --out: jsonl, debezium, or csv for one table.")
  @Nullable String format;

  @Option(
      names = "--compress",
      paramLabel = "CODEC",
      order = 32,
      description =
          "With --out: none (default), gzip or zstd. Parquet also has snappy, its default.")
  @Nullable String compress;

  @Option(
      names = "--file-size",
      paramLabel = "SIZE",
      order = 33,
      description = "With --out, start a table's next file at this size. Default: 128MB.")
  @Nullable String fileSize;

  @Option(
      names = "--spreadsheet-safe",
      order = 34,
      description = "In CSV, put an apostrophe before each cell that could run as a formula.")
  @Nullable Boolean spreadsheetSafe;

  @Option(
      names = "--text-columns",
      paramLabel = "COLUMNS",
      order = 35,
      description = "In parquet and debezium, store the columns of these names as text.")
  @Nullable String textColumns;

  @Option(
      names = "--no-advance",
      order = 36,
      description =
          "Leave the state file as it is. `deltamark ack` moves it once the pull is loaded.")
  @Nullable Boolean noAdvance;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      order = 37,
      description = "With --out, the chunks of big tables that are copied at once. Default: 2.")
  @Nullable String jobs;

  @Option(
      names = "--chunk-rows",
      paramLabel = "N",
      order = 38,
      description = "With --out, the rows of a chunk. Default: as many as take some seconds.")
  @Nullable String chunkRows;

  public PullOutputOptions read(Settings settings, boolean follows) {
    Optional<Path> folder = settings.get(Setting.OUT, out);
    FileFormat chosen = settings.get(Setting.FORMAT, format).orElse(FileFormat.JSONL);
    boolean advances = !settings.isOn(Setting.NO_ADVANCE, noAdvance);
    if (follows && !advances) {
      throw new RefusedException(
          "--no-advance",
          "a follower moves on by itself",
          "Leave out one of --no-advance and --follow");
    }
    FileOptions options =
        FileOptions.of(chosen)
            .withSpreadsheetSafe(settings.isOn(Setting.SPREADSHEET_SAFE, spreadsheetSafe))
            .withTextColumns(settings.get(Setting.TEXT_COLUMNS, textColumns).orElse(List.of()));
    if (folder.isEmpty()) {
      requireStream(chosen, follows);
    } else {
      options =
          options
              .withCompression(
                  settings.get(Setting.COMPRESS, compress).orElse(options.compression()))
              .withFileBytes(settings.get(Setting.FILE_SIZE, fileSize).orElse(options.fileBytes()));
    }
    return new PullOutputOptions(
        folder, options, load(settings, jobs, chunkRows), advances, follows);
  }

  public static LoadOptions load(
      Settings settings, @Nullable String jobs, @Nullable String chunkRows) {
    LoadOptions load =
        LoadOptions.defaults()
            .withJobs(settings.get(Setting.JOBS, jobs).orElse(LoadOptions.DEFAULT_JOBS));
    return settings.get(Setting.CHUNK_ROWS, chunkRows).map(load::withChunkRows).orElse(load);
  }

  private void requireStream(FileFormat chosen, boolean follows) {
    if (chosen == FileFormat.PARQUET) {
      throw new RefusedException(
          "--format", "parquet is written to files, not to standard output", "Add --out DIR");
    }
    if (chosen == FileFormat.CSV && follows) {
      throw new RefusedException(
          "--format",
          "csv on standard output cannot show where one pull ends and the next begins",
          "Add --out DIR, or use jsonl");
    }
    if (jobs != null || chunkRows != null) {
      throw new RefusedException(
          jobs != null ? "--jobs" : "--chunk-rows",
          "standard output is read from one snapshot, since it cannot be resumed",
          "Add --out DIR, or leave it out");
    }
    if (compress != null || fileSize != null) {
      throw new RefusedException(
          compress != null ? "--compress" : "--file-size",
          "it has no effect on standard output",
          "Add --out DIR, or leave it out");
    }
  }
}
