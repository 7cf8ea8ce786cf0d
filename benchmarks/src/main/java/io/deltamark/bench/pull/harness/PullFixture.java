package io.deltamark.bench.pull.harness;

import io.deltamark.capture.Installer;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.ConnectionPool;
import io.deltamark.core.Database;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.sandbox.Server;
import io.deltamark.sandbox.postgresql.PostgresqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A scratch database and folder for one experiment, and the command under test. */
public final class PullFixture implements AutoCloseable {
  public static final String TARGET = "pull_bench_target";
  private static final String NAME = "pull_bench";

  private final Server server;
  private final String adminDatabase;
  private final List<String> deltamark;
  private final Path folder;
  private final Session session;

  /** Takes the words that start Deltamark's command line. */
  public PullFixture(Server server, String adminDatabase, List<String> deltamark)
      throws IOException {
    this.server = server;
    this.adminDatabase = adminDatabase;
    this.deltamark = List.copyOf(deltamark);
    administer("CREATE DATABASE " + NAME);
    this.session = Session.open(database());
    this.folder = Files.createTempDirectory("deltamark-pull-bench");
  }

  /** A server on which nothing runs in the background of a measurement. */
  public static PostgresqlServer launchPostgresql(boolean logicalDecoding) {
    return PostgresqlServer.launch(
        Map.of(
            "autovacuum",
            "off",
            "max_wal_size",
            "16GB",
            "checkpoint_timeout",
            "1h",
            "wal_level",
            logicalDecoding ? "logical" : "replica"));
  }

  public Server server() {
    return server;
  }

  public String databaseName() {
    return NAME;
  }

  String url() {
    return server.url(NAME);
  }

  public Database database() {
    return Database.at(url());
  }

  public Session session() {
    return session;
  }

  public String schema() {
    return session.dictionary().searchPath().get(0);
  }

  /** A small pool, such as a process that pulls often would have. */
  public ConnectionPool pool() {
    return ConnectionPool.open(database(), 3);
  }

  public void install(String tables, CaptureMode mode) {
    Installer.of(database()).install(CaptureRules.of(tables, CaptureOptions.of(mode)));
  }

  /** Does now what PostgreSQL would otherwise leave to the first reader, or do behind its back. */
  public void vacuumAndCheckpoint() {
    session.execute(Sql.of("VACUUM (ANALYZE)"));
    session.execute(Sql.of("CHECKPOINT"));
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  public TimedProcess program(String name, ProcessBuilder command) {
    return new TimedProcess(name, command, folder);
  }

  /** {@code deltamark pull} in a 128 MB heap. With no state file yet, it is a first pull. */
  public TimedProcess pull(Path state, String... options) {
    return command(
        0,
        Stream.concat(Stream.of("pull", "--state", state.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  /** A command on the lab's database, in a 128 MB heap, that should end with this exit code. */
  public TimedProcess command(int exitCode, String... arguments) {
    List<String> words = new ArrayList<>(deltamark);
    words.addAll(List.of(arguments));
    words.addAll(List.of("--url", url()));
    ProcessBuilder command = new ProcessBuilder(words);
    command.environment().merge("JAVA_OPTS", "-Xmx128m", (given, heap) -> given + " " + heap);
    return program("deltamark", command).expectingExitCode(exitCode);
  }

  /**
   * Makes a second, empty database on the server, in place of any earlier one, and returns its URL.
   */
  public String recreateTarget() {
    administer("DROP DATABASE IF EXISTS " + TARGET);
    administer("CREATE DATABASE " + TARGET);
    return server.url(TARGET);
  }

  /** A first pull each time, which leaves its watermark in the state file. */
  public TimedContender firstPull(Path state, ExpectedRows expected) {
    return () -> {
      Files.deleteIfExists(state);
      return pull(state).time(expected::checkPull);
    };
  }

  @Override
  public void close() throws IOException {
    session.close();
    deleteTree(folder);
    administer("DROP DATABASE " + NAME);
    administer("DROP DATABASE IF EXISTS " + TARGET);
  }

  public static void deleteTree(Path tree) throws IOException {
    try (Stream<Path> files = Files.walk(tree)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private void administer(String statement) {
    try (Session admin = Session.open(Database.at(server.url(adminDatabase)))) {
      admin.execute(Sql.of(statement));
    }
  }
}
