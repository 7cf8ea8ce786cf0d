package io.deltamark.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.text.Printable;
import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.IOException;
import java.io.PrintStream;

/** Asks on standard error and reads standard input, so that it works while output is redirected. */
final class TerminalPrompt implements UserPrompt {
  private final PrintStream err;

  TerminalPrompt(PrintStream err) {
    this.err = err;
  }

  @Override
  public String ask(String question) {
    err.print(Printable.escape(question));
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      for (int b = System.in.read(); b >= 0 && b != '\n'; b = System.in.read()) {
        line.write(b);
      }
    } catch (IOException e) {
      throw FailureException.of("terminal", e, "");
    }
    return line.toString(UTF_8).replaceFirst("\r$", "");
  }

  @Override
  @SuppressWarnings("SystemConsoleNull")
  public String askSecret(String question) {
    Console console = System.console();
    if (console != null) {
      char[] secret = console.readPassword("%s", Printable.escape(question));
      return secret == null ? "" : new String(secret);
    }
    Thread restore = new Thread(() -> stty("echo"));
    Runtime.getRuntime().addShutdownHook(restore);
    try {
      if (!stty("-echo")) {
        throw new RefusedException(
            "terminal", "it cannot hide a password", "Use DELTAMARK_PASSWORD or --password-file");
      }
      return ask(question);
    } finally {
      stty("echo");
      Runtime.getRuntime().removeShutdownHook(restore);
      err.println();
    }
  }

  private static boolean stty(String setting) {
    try {
      return new ProcessBuilder("stty", setting)
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException missing) {
      return false;
    }
  }
}
