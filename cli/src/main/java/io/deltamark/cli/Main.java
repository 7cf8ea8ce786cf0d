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
    // The PostgreSQL driver looks for .pgpass under user.home, while libpq looks under $HOME.
    Optional.ofNullable(System.getenv("HOME"))
        .filter(home -> !home.isEmpty())
        .ifPresent(home -> System.setProperty("user.home", home));
    ProcessHost host = new ProcessHost();
    host.exit(Cli.run(host, arguments));
  }
}
