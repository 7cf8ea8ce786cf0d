package io.deltamark.cli.pipeline;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.LogFormat;
import io.deltamark.cli.console.StatusLine;
import io.deltamark.cli.console.UserPrompt;
import io.deltamark.cli.report.JsonObjectBuilder;
import io.deltamark.core.TableName;
import io.deltamark.core.text.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The host of a pull or sync. It writes each line in the chosen format, and keeps the warnings. */
public final class LoggingHost implements CommandHost {
  /** A follower can run for months, so the warnings that are kept need a limit. */
  private static final int MOST_WARNINGS_KEPT = 100;

  private static final Pattern PREFIX = Pattern.compile("^(?:([Ww]arning)|deltamark): ");

  private final CommandHost process;
  private final LogFormat format;
  private final boolean follows;
  private final Set<TableName> tables = new HashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable String error;
  private boolean started;

  public LoggingHost(CommandHost process, LogFormat format, boolean follows) {
    this.process = process;
    this.format = format;
    this.follows = follows;
  }

  /**
   * From now on a follower's errors get a timestamp. Usage and login errors come before, and have
   * none.
   */
  synchronized void markStarted() {
    started = true;
  }

  /** Adds tables to look for. A JSON line that names exactly one of them gets it as a field. */
  synchronized void addTables(Collection<TableName> more) {
    tables.addAll(more);
  }

  synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  synchronized Optional<String> error() {
    return Optional.ofNullable(error);
  }

  @Override
  public synchronized void printMessage(String line) {
    Matcher prefix = PREFIX.matcher(line);
    boolean marked = prefix.find();
    String message = marked ? line.substring(prefix.end()) : line;
    boolean isWarning = marked && prefix.group(1) != null;
    boolean isError = marked && !isWarning;
    if (isError) {
      error = message;
    } else if (isWarning && warnings.size() < MOST_WARNINGS_KEPT) {
      warnings.add(message);
    }
    if (format == LogFormat.JSON) {
      process.printMessage(json(isError ? "error" : isWarning ? "warning" : "info", message));
    } else if (follows && (started || !isError)) {
      process.printMessage(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
    } else {
      process.printMessage(line);
    }
  }

  private String json(String level, String message) {
    JsonObjectBuilder json =
        new JsonObjectBuilder()
            .with("time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
            .with("level", level)
            .with("message", Printable.escape(message));
    List<TableName> named = tables.stream().filter(table -> mentions(message, table)).toList();
    if (named.size() == 1) {
      json.with("schema", Printable.escape(named.get(0).schema()))
          .with("table", Printable.escape(named.get(0).name()));
    }
    return json.toLine().strip();
  }

  private static boolean mentions(String message, TableName table) {
    return message.contains(table.toString())
        && Pattern.compile("(^| )" + Pattern.quote(table.toString()) + "($|[ :,.])")
            .matcher(message)
            .find();
  }

  @Override
  public Map<String, String> environment() {
    return process.environment();
  }

  @Override
  public Path workingFolder() {
    return process.workingFolder();
  }

  @Override
  public OutputStream out() {
    return process.out();
  }

  @Override
  public void syncOut() throws IOException {
    process.syncOut();
  }

  @Override
  public Optional<UserPrompt> prompt() {
    return process.prompt();
  }

  @Override
  public Optional<StatusLine> statusLine() {
    return process.statusLine().filter(line -> format == LogFormat.TEXT);
  }

  @Override
  public void onStop(Runnable stop) {
    process.onStop(stop);
  }

  @Override
  public void onStopTimeout(Duration timeout, Runnable report) {
    process.onStopTimeout(timeout, report);
  }
}
