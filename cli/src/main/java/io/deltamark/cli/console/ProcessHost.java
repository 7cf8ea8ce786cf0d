package io.deltamark.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.text.Printable;
import io.deltamark.extract.Extractor;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This process's own streams, terminal and signals. */
public final class ProcessHost implements CommandHost {

  private static final String CLEAR_LINE = "\r\033[K";

  private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);
  private final PrintStream err =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
  private final CompletableFuture<ExitCode> ended = new CompletableFuture<>();
  private volatile @Nullable Runnable stop;
  private volatile Duration stopTimeout = Duration.ofSeconds(8);
  private volatile Runnable onTimeout =
      () -> printMessage("deltamark: stopped while waiting for the database or the output");
  private boolean statusShown;

  public ProcessHost() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "deltamark-stop"));
  }

  @Override
  public Map<String, String> environment() {
    return System.getenv();
  }

  @Override
  public Path workingFolder() {
    return Path.of("");
  }

  @Override
  public OutputStream out() {
    return out;
  }

  @Override
  public void syncOut() throws IOException {
    if (Files.isRegularFile(Path.of("/dev/stdout"))) {
      out.getFD().sync();
    }
  }

  @Override
  public synchronized void printMessage(String line) {
    showStatus("");
    err.println(Printable.escape(line));
  }

  @Override
  public Optional<UserPrompt> prompt() {
    return isTerminal(0) && isTerminal(2) ? Optional.of(new TerminalPrompt(err)) : Optional.empty();
  }

  @Override
  public Optional<StatusLine> statusLine() {
    return isTerminal(2) && !isTerminal(1) && takesEscapes()
        ? Optional.of(this::showStatus)
        : Optional.empty();
  }

  @Override
  public boolean showsStyles() {
    return isTerminal(1) && takesEscapes() && environment().getOrDefault("NO_COLOR", "").isEmpty();
  }

  private boolean takesEscapes() {
    return !environment().getOrDefault("TERM", "dumb").equals("dumb");
  }

  private synchronized void showStatus(String text) {
    if (!text.isEmpty()) {
      // Wrapping is off meanwhile, so that a narrow terminal cuts the line instead of scrolling.
      err.print(CLEAR_LINE + "\033[?7l" + Printable.escape(text) + "\033[?7h");
    } else if (statusShown) {
      err.print(CLEAR_LINE);
    }
    statusShown = !text.isEmpty();
  }

  @Override
  public void onStop(Runnable request) {
    stop = request;
  }

  @Override
  public void onStopTimeout(Duration wait, Runnable report) {
    stopTimeout = wait;
    onTimeout = report;
  }

  private void onSignal() {
    if (ended.isDone()) {
      return;
    }
    Runnable request = stop;
    if (request != null) {
      request.run();
      if (!endsWithin(ended, stopTimeout)) {
        endsWithin(CompletableFuture.runAsync(onTimeout), Duration.ofSeconds(1));
      } else if (ended.join() != ExitCode.STOPPED) {
        // Only halt can replace the signal's exit code with the command's.
        Runtime.getRuntime().halt(ended.join().number());
      }
    }
    // Without this, a server would go on with its query after this process has gone.
    Extractor.cancelAllSessions();
  }

  private static boolean endsWithin(CompletableFuture<?> work, Duration limit) {
    return work.handle((result, failure) -> true)
        .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /** Ends the process. */
  public void exit(ExitCode code) {
    ended.complete(code);
    System.exit(code.number());
  }

  // The launcher lists which streams are terminals, since Java can tell only whether both standard
  // input and standard output are.
  private static boolean isTerminal(int stream) {
    String terminals = System.getProperty("deltamark.terminals");
    return terminals != null ? terminals.contains(Integer.toString(stream)) : hasConsole();
  }

  @SuppressWarnings("SystemConsoleNull")
  private static boolean hasConsole() {
    Console console = System.console();
    try {
      // From Java 22 on there can be a console with no terminal.
      return console != null && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException beforeJava22) {
      return true;
    }
  }
}
