package io.deltamark.cli;

import io.deltamark.cli.console.ProcessHost;
import java.util.Optional;
import java.util.logging.LogManager;

/** The {@code deltamark} program. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // Drivers log what they are about to throw, and the command reports that itself.
    if (System.getProperty("java.util.logging.config.file") == null) {
      LogManager.getLogManager().reset();
    }
    // The driver looks for .pgpass under this property, where libpq goes by the variable.
    Optional.ofNullable(System.getenv("HOME"))
        .filter(home -> !home.isEmpty())
        .ifPresent(home -> System.setProperty("user.home", home));
    ProcessHost host = new ProcessHost();
    host.exit(Cli.run(host, arguments));
  }
}
