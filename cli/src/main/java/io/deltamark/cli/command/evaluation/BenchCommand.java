package io.deltamark.cli.command.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.bench.Bench;
import io.deltamark.bench.BenchOptions;
import io.deltamark.bench.BenchReport;
import io.deltamark.bench.Throwaway;
import io.deltamark.bench.Variant;
import io.deltamark.bench.Workload;
import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableSelector;
import io.deltamark.core.files.AtomicFile;
import io.deltamark.core.text.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures what the triggers cost. */
@Command(
    name = "bench",
    description = {
      "Measure what the triggers cost the application.",
      "Runs on a throwaway server, unless --url, --like or --clean is given. A URL in the"
          + " environment or in deltamark.yaml is used only for the last two."
    })
public final class BenchCommand extends DatabaseCommand {
  @Option(
      names = "--like",
      paramLabel = "TABLES",
      description = "Measure copies of these tables, and work out a day's cost for each mode.")
  @Nullable String like;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description =
          "The rows of a bulk statement, up to 10000000. Default: 100000, or 10000 with --like.")
  @Nullable Long rows;

  @Option(names = "--runs", paramLabel = "N", description = "The runs of each. Default: 3.")
  @Nullable Integer runs;

  @Option(
      names = "--variants",
      paramLabel = "LIST",
      description =
          "What to compare with no trigger: classic, stamp, stamp-no-index, log, clock,"
              + " parent-only, pgq. Default: all that apply.")
  @Nullable String variants;

  @Option(
      names = "--workloads",
      paramLabel = "LIST",
      description =
          "What to time: insert, update, delete, one-row, one-row-jdbc, batch, concurrent,"
              + " parent-delete. Default: all.")
  @Nullable String workloads;

  @Option(
      names = "--server",
      paramLabel = "KIND",
      description = "The throwaway server: postgresql (the default), mariadb or mysql.")
  @Nullable String server;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "The folder for bench.json, bench.html and bench.svg. Default: deltamark-bench.")
  String out = "deltamark-bench";

  @Option(names = "--json", description = "Print the JSON instead of the tables.")
  boolean json;

  @Option(
      names = "--dry-run",
      description = "Only say what space and rights it needs in the database.")
  boolean dryRun;

  @Option(names = "--clean", description = "Only remove what a killed run left in the database.")
  boolean clean;

  @Override
  protected ExitCode run() {
    BenchOptions options = options();
    boolean throwaway = url == null && like == null && !clean;
    refuseIf(server != null && !throwaway, "--server", "--url, --like or --clean");
    refuseIf(dryRun && (throwaway || clean), "--dry-run", "a throwaway server or --clean");
    if (clean) {
      Bench.on(database(), host()::printMessage).clean();
    } else if (dryRun) {
      Bench.on(database(), host()::printMessage)
          .needs(options)
          .forEach(line -> host().print(line + "\n"));
    } else {
      measure(options, throwaway);
    }
    return ExitCode.DONE;
  }

  private void measure(BenchOptions options, boolean throwaway) {
    Path folder = path("--out", out);
    requireWritable(folder);
    BenchReport report =
        throwaway
            ? Bench.runOn(
                server == null ? Throwaway.POSTGRESQL : Throwaway.parse(server),
                options,
                host()::printMessage)
            : Bench.on(database(), host()::printMessage).run(options);
    host().print(json ? report.json() : report.text());
    try {
      Files.createDirectories(folder);
      AtomicFile.replace(folder.resolve("bench.json"), report.json().getBytes(UTF_8));
      AtomicFile.replace(folder.resolve("bench.html"), report.html().getBytes(UTF_8));
      AtomicFile.replace(folder.resolve("bench.svg"), report.svg().getBytes(UTF_8));
    } catch (IOException e) {
      throw FailureException.of(folder, e, "Give another --out");
    }
    host()
        .printMessage(
            "Wrote bench.json, bench.html and bench.svg to " + Printable.escape(folder.toString()));
  }

  // Minutes of measuring must not end at a folder that cannot be made.
  private static void requireWritable(Path folder) {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw new RefusedException(
          existing, "it is not a folder that can be written to", "Give another --out");
    }
  }

  private BenchOptions options() {
    BenchOptions options =
        BenchOptions.defaults()
            .withVariants(list(variants, Variant::parse))
            .withWorkloads(list(workloads, Workload::parse));
    options = rows == null ? options : options.withRows(rows);
    options = runs == null ? options : options.withRuns(runs);
    return like == null ? options : options.withLike(TableSelector.of(like));
  }

  private static <T> List<T> list(@Nullable String names, Function<String, T> parser) {
    return names == null ? List.of() : Arrays.stream(names.split(",")).map(parser).toList();
  }

  private static void refuseIf(boolean clash, String flag, String others) {
    if (clash) {
      throw new RefusedException(flag, "it does not go with " + others, "Leave it out");
    }
  }
}
