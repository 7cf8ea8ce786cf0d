package io.deltamark.sandbox.mysql;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.faults.RestorableServer;
import io.deltamark.sandbox.internal.ProcessSupervisor;
import io.deltamark.sandbox.internal.ServerWorkspace;
import io.deltamark.sandbox.internal.SupervisedServer;
import io.deltamark.sandbox.internal.UnixSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A throwaway MariaDB or MySQL server: utf8mb4, and otherwise the built-in defaults. It ignores the
 * machine's option files.
 */
public final class MysqlServer extends SupervisedServer implements RestorableServer {
  /** The database that every new server has. */
  public static final String ADMIN_DATABASE = "mysql";

  private static final String ADMIN_USER = "root";

  private final MysqlBinaries binaries;
  private final Path server;
  private final Map<String, String> settings;

  private MysqlServer(
      MysqlBinaries binaries,
      ServerWorkspace workspace,
      Map<String, String> settings,
      String password)
      throws IOException {
    super(workspace, password);
    this.settings = settings;
    this.binaries = binaries;
    this.server =
        workspace.reachableFolderOf(binaries.server()).resolve(binaries.server().getFileName());
  }

  public static MysqlServer launch(MysqlBinaries binaries) {
    return launch(binaries, Map.of());
  }

  /**
   * Launches a server with extra options. One that takes no value, such as {@code skip-log-bin}, is
   * given an empty one.
   */
  public static MysqlServer launch(MysqlBinaries binaries, Map<String, String> settings) {
    return ServerWorkspace.create(
        binaries.isMariadb() ? "mariadb" : "mysql",
        workspace -> {
          MysqlServer server =
              new MysqlServer(binaries, workspace, settings, ServerWorkspace.randomToken());
          server.initialize();
          // The server runs this before it serves anybody, so it is never open without a password.
          Path setPassword =
              workspace.write(
                  workspace.home().resolve("password.sql"),
                  "SET sql_log_bin = 0;\nALTER USER root@localhost IDENTIFIED BY '"
                      + server.adminPassword()
                      + "';\n");
          server.writeClientOptions();
          server.startOnFreePort("--init-file=" + setPassword);
          return server;
        });
  }

  public Path socket() {
    return dataFolder().resolve("socket");
  }

  public MysqlBinaries binaries() {
    return binaries;
  }

  @Override
  public String version() {
    return binaries.version();
  }

  @Override
  public String adminDatabase() {
    return ADMIN_DATABASE;
  }

  @Override
  public String adminUser() {
    return ADMIN_USER;
  }

  /** An empty {@code database} selects none. */
  @Override
  public String url(String database, String user, String password) {
    if (database.contains("?") || user.contains("&") || password.contains("&")) {
      throw new SandboxException(
          "MariaDB's driver has no escapes in URLs. Use a database name without '?', and a user and password without '&'.");
    }
    String keyRetrieval = binaries.isMariadb() ? "" : "&allowPublicKeyRetrieval=true";
    return "jdbc:mariadb://%s:%s/%s?user=%s&password=%s%s"
        .formatted(HOST, port(), database, user, password, keyRetrieval);
  }

  /** Either product's name for a program works: {@code mariadb-dump} finds {@code mysqldump}. */
  @Override
  public Path program(String name) {
    String tool = name.replaceFirst("^(mariadb-?|mysql)", "");
    if (tool.equals(name)) {
      return binaries.program(name);
    }
    return binaries.program(name, "mysql" + tool, tool.isEmpty() ? "mariadb" : "mariadb-" + tool);
  }

  @Override
  public ProcessBuilder command(String program, String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            program(program).toString(),
            "--defaults-file=" + clientOptions(),
            "--protocol=tcp",
            "--host=" + HOST,
            "--port=" + port(),
            "--default-character-set=utf8mb4");
    command.command().addAll(List.of(arguments));
    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(name -> name.startsWith("MYSQL_") || name.startsWith("MARIADB_"));
    // MySQL's clients read the user's login file even with --defaults-file, unless it is moved.
    environment.put("MYSQL_TEST_LOGIN_FILE", workspace.root().resolve("no-login-file").toString());
    return command;
  }

  @Override
  public synchronized void stop() {
    supervisor.endWith(UnixSignal.TERM);
  }

  @Override
  public synchronized void crash() {
    supervisor.endWith(UnixSignal.KILL);
  }

  @Override
  public Runnable restorePoint() {
    Path backup = newBackupFolder();
    copyData(workspace, backup);
    return () -> {
      crash();
      try {
        workspace.delete(dataFolder());
        Files.move(backup, dataFolder());
      } catch (IOException e) {
        throw new SandboxException("Cannot restore " + this, e);
      }
      start();
    };
  }

  /** Copies this server's files, which is what a stopped replica would hold. */
  @Override
  public MysqlServer laggingReplica() {
    return ServerWorkspace.create(
        binaries.isMariadb() ? "mariadb" : "mysql",
        own -> {
          MysqlServer replica = new MysqlServer(binaries, own, settings, adminPassword());
          copyData(own, replica.dataFolder());
          replica.writeClientOptions();
          replica.startOnFreePort("--read-only");
          return replica;
        });
  }

  @Override
  public void promote() {
    query("SET GLOBAL read_only = 0");
  }

  /** Copies the files while the server is suspended, which gives what a crash would leave. */
  private synchronized void copyData(ServerWorkspace owner, Path target) {
    // Dropping a table flushes the redo log, even on a server whose commits do not.
    query("CREATE TABLE mysql.sandbox_flush (id INT PRIMARY KEY) ENGINE = InnoDB");
    query("DROP TABLE mysql.sandbox_flush");
    supervisor.signal(UnixSignal.STOP);
    try {
      owner.copy(dataFolder(), target, file -> !file.getFileName().toString().startsWith("socket"));
    } catch (IOException e) {
      throw new SandboxException("Cannot back up " + this, e);
    } finally {
      supervisor.signal(UnixSignal.CONT);
    }
  }

  private void writeClientOptions() throws IOException {
    workspace.write(
        clientOptions(), "[client]\nuser=" + ADMIN_USER + "\npassword=" + adminPassword() + "\n");
  }

  @Override
  public String toString() {
    return binaries + " on port " + port();
  }

  private void initialize() {
    List<String> command = new ArrayList<>(binaries.initializeCommand(server, ADMIN_USER));
    command.add("--datadir=" + dataFolder());
    // These are fixed when the data folder is made.
    options()
        .filter(option -> option.matches("--(lower.case.table.names|innodb.page.size)=.*"))
        .forEach(command::add);
    // MariaDB's installer is a script, and killing it would orphan the server that it runs.
    supervisor.run(command, binaries.isMariadb() ? UnixSignal.NONE : UnixSignal.KILL);
  }

  @Override
  protected void startProcess(String... extraOptions) {
    List<String> command =
        new ArrayList<>(
            List.of(server.toString(), "--no-defaults", "--character-set-server=utf8mb4"));
    if (!binaries.isMariadb()) {
      command.add("--mysqlx=OFF");
    }
    options().forEach(command::add);
    // The socket's path is relative to the data folder, as an absolute one can be too long.
    command.addAll(
        List.of(
            "--datadir=" + dataFolder(),
            "--pid-file=" + pidFile(),
            "--socket=socket",
            "--bind-address=" + HOST,
            "--port=" + port()));
    command.addAll(List.of(extraOptions));
    supervisor.start(command, UnixSignal.KILL, this::isReady);
  }

  private boolean isReady(long pid) {
    // The pid file appears after the port is bound. Connecting earlier could send the password
    // to some other listener.
    if (!ProcessSupervisor.readPidFile(pidFile()).contains(Long.toString(pid))) {
      return false;
    }
    try (Connection connection = DriverManager.getConnection(url("") + "&connectTimeout=5000")) {
      return connection.isValid(5);
    } catch (SQLException e) {
      if (e.getSQLState() == null || e.getSQLState().startsWith("08")) {
        return false;
      }
      throw new SandboxException(this + " refused its administrator", e);
    }
  }

  private Stream<String> options() {
    return settings.entrySet().stream()
        .map(setting -> option(setting.getKey(), setting.getValue()));
  }

  private static String option(String name, String value) {
    boolean isSwitch = Stream.of("skip", "enable", "disable").anyMatch(name::startsWith);
    return "--" + name + (isSwitch && value.isEmpty() ? "" : "=" + value);
  }

  private Path pidFile() {
    return folder().resolve("pid");
  }

  private Path clientOptions() {
    return workspace.root().resolve("client.cnf");
  }
}
