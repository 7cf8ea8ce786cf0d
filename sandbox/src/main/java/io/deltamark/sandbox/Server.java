package io.deltamark.sandbox;

import io.deltamark.sandbox.internal.DefaultServerLauncher;
import io.deltamark.sandbox.internal.ExternalPrograms;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ServiceLoader;

/**
 * A throwaway database server on loopback. Its processes and files are removed when it is closed or
 * when the JVM ends, even by kill -9.
 */
public interface Server extends AutoCloseable {
  /** The address that every server listens on. */
  String HOST = "127.0.0.1";

  /** Launches a server that needs nothing installed. It does not flush its writes to disk. */
  static Server launchDefault() {
    return ServiceLoader.load(DefaultServerLauncher.class, Server.class.getClassLoader())
        .findFirst()
        .orElseThrow()
        .launch();
  }

  /** The version number, such as {@code 15.18} or {@code 10.11.14}. */
  String version();

  int port();

  /** A folder for the caller's own files too, which is removed together with the server. */
  Path folder();

  /** The database that every new server has. */
  String adminDatabase();

  String adminUser();

  String adminPassword();

  /** A JDBC URL with the administrator's name and password as query parameters. */
  default String url(String database) {
    return url(database, adminUser(), adminPassword());
  }

  String url(String database, String user, String password);

  /** A new connection as the administrator. */
  default Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(url(database));
  }

  /**
   * Finds a program that came with this server, such as {@code pg_dump}.
   *
   * @throws SandboxException if there is none
   */
  Path program(String name);

  /** A client program, not yet started, set up to log in to this server as the administrator. */
  ProcessBuilder command(String program, String... arguments);

  /**
   * Runs a {@link #command} to its end and returns its standard output.
   *
   * @throws SandboxException with the program's error output, if it fails
   */
  default String run(String program, String... arguments) {
    return ExternalPrograms.output(command(program, arguments));
  }

  /** Like {@link #run}, with a file as the program's standard input. */
  default String runWithInput(Path input, String program, String... arguments) {
    return ExternalPrograms.output(command(program, arguments).redirectInput(input.toFile()));
  }

  /** What the server has logged so far. */
  String log();

  /** Shuts down cleanly, ending open sessions. Does nothing if the server is down. */
  void stop();

  /** Kills the server with no chance to write anything, so that the next start must recover. */
  void crash();

  /** Starts again with the same port and data. Does nothing if the server is up. */
  void start();

  @Override
  void close();
}
