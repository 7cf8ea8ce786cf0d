package io.deltamark.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.FailureException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The process that a command runs in. Data goes to {@link #out}, and messages to {@link
 * #printMessage}.
 */
public interface CommandHost {
  Map<String, String> environment();

  /** The folder that relative paths start from. */
  Path workingFolder();

  /** Standard output, unbuffered. Unlike {@code System.out}, it throws when a write fails. */
  OutputStream out();

  /** If standard output is a file, forces it to disk. */
  default void syncOut() throws IOException {}

  /** Whether standard output is a terminal that takes bold and colour. */
  default boolean showsStyles() {
    return false;
  }

  /** Writes a line to standard error. */
  void printMessage(String line);

  /** The person at the keyboard, if there is one. */
  default Optional<UserPrompt> prompt() {
    return Optional.empty();
  }

  /** A line for progress, if standard error is a terminal that no data is written to. */
  default Optional<StatusLine> statusLine() {
    return Optional.empty();
  }

  /** On SIGTERM or Ctrl-C, runs this and lets the command finish instead of ending at once. */
  default void onStop(Runnable stop) {}

  /** If the command has not finished this long after {@link #onStop}, runs the report and ends. */
  default void onStopTimeout(Duration timeout, Runnable report) {}

  /** Writes text to standard output, as UTF-8. */
  default void print(String text) {
    try {
      out().write(text.getBytes(UTF_8));
      out().flush();
    } catch (IOException e) {
      throw FailureException.of("output", e, "");
    }
  }
}
