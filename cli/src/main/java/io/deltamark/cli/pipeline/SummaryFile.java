package io.deltamark.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.JsonObjectBuilder;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.files.AtomicFile;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The file that tells a scheduler how a run ended and what it committed. */
public final class SummaryFile implements PipelineListener {
  private final Path file;
  private final String command;
  private final Instant started = Instant.now();
  private final SortedMap<TableName, Totals> tables = new TreeMap<>();

  private record Totals(long upserts, long deletes, long clears, Optional<String> resetReason) {
    Totals plus(Totals later) {
      return new Totals(
          upserts + later.upserts,
          deletes + later.deletes,
          clears + later.clears,
          later.resetReason.or(() -> resetReason));
    }
  }

  /** Refuses a place where it could not be written, so that no run ends unreported. */
  public SummaryFile(Path file, String command) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new RefusedException(file, "it is not a regular file", "Name a file for the summary");
    }
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new RefusedException(
          file,
          "its folder does not exist, or cannot be written",
          "Name another file for the summary");
    }
    this.file = file;
    this.command = command;
  }

  @Override
  public synchronized void pulled(CompletedPull pull) {
    for (CompletedPull.TableChanges changes : pull.tables()) {
      tables.merge(
          changes.table().name(),
          new Totals(
              changes.upserts(), changes.deletes(), changes.clears(), changes.table().resetCause()),
          Totals::plus);
    }
  }

  public synchronized void write(ExitCode code, LoggingHost log) {
    Instant finished = Instant.now();
    JsonObjectBuilder json =
        JsonObjectBuilder.report()
            .with("command", command)
            .with("outcome", code.name().toLowerCase(Locale.ROOT))
            .with("exit_code", code.number())
            .with("started_at", started.truncatedTo(ChronoUnit.MILLIS).toString())
            .with("finished_at", finished.truncatedTo(ChronoUnit.MILLIS).toString())
            .with(
                "elapsed_seconds",
                BigDecimal.valueOf(Duration.between(started, finished).toMillis(), 3));
    log.error().ifPresent(error -> json.with("error", error));
    json.with("warnings", log.warnings())
        .withEach("tables", List.copyOf(tables.entrySet()), SummaryFile::table);
    try {
      AtomicFile.replace(file, json.toLine().getBytes(UTF_8));
    } catch (IOException e) {
      throw FailureException.of(
          file, e, "The summary was not written; what the run committed stands");
    }
  }

  private static JsonObjectBuilder table(Map.Entry<TableName, Totals> table) {
    Totals totals = table.getValue();
    JsonObjectBuilder json =
        JsonObjectBuilder.of(table.getKey())
            .with("upserts", totals.upserts())
            .with("deletes", totals.deletes())
            .with("clears", totals.clears())
            .with("reset", totals.resetReason().isPresent());
    totals.resetReason().ifPresent(reason -> json.with("reset_reason", reason));
    return json;
  }
}
