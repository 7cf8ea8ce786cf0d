package io.deltamark.sandbox.mysql;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.faults.RestorableServer;
import io.deltamark.sandbox.internal.FreePorts;
import io.deltamark.sandbox.internal.ProcessSupervisor;
import io.deltamark.sandbox.internal.ServerWorkspace;
import io.deltamark.sandbox.internal.UnixSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A throwaway MariaDB or MySQL server: utf8mb4, and otherwise the built-in defaults. It ignores the
 * machine's option files.
 */
public final class MysqlServer implements RestorableServer {
  /** The database that every new server has. */
  public static final String ADMIN_DATABASE = "mysql";

  private static final String ADMIN_USER = "root";

  private final MysqlBinaries binaries;
  private final ServerWorkspace workspace;
  private final ProcessSupervisor supervisor;
  private final Path server;
  private final List<String> options;
  private final Map<String, String> settings;
  private final String password;
  private volatile int port;

  private MysqlServer(
      MysqlBinaries binaries,
      ServerWorkspace workspace,
      Map<String, String> settings,
      String password)
      throws IOException {
    this.settings = settings;
    this.password = password;
    this.binaries = binaries;
    this.workspace = workspace;
    this.supervisor = new ProcessSupervisor(workspace);
    this.server =
        workspace.reachableFolderOf(binaries.server()).resolve(binaries.server().getFileName());
    this.options =
        settings.entrySet().stream()
            .map(
                setting ->
                    "--"
                        + setting.getKey()
                        + (setting.getValue().isEmpty() && isSwitch(setting.getKey())
                            ? ""
                            : "=" + setting.getValue()))
            .toList();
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
                      + server.password
                      + "';\n");
          server.writeClientOptions();
          FreePorts.startOnFreePort(port -> server.startOn(port, "--init-file=" + setPassword));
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
  public int port() {
    return port;
  }

  @Override
  public String adminUser() {
    return ADMIN_USER;
  }

  @Override
  public String adminPassword() {
    return password;
  }

  /** An empty {@code database} selects none. */
  @Override
  public String url(String database, String user, String password) {
    if (database.contains("?") || user.contains("&") || password.contains("&")) {
      throw new SandboxException(
          "MariaDB's driver has no escapes in URLs. Use a database name without '?', and a user and password without '&'.");
    }
    return "jdbc:mariadb://%s:%s/%s?user=%s&password=%s%s"
        .formatted(
            HOST,
            port,
            database,
            user,
            password,
            binaries.isMariadb() ? "" : "&allowPublicKeyRetrieval=true");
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
            "--port=" + port,
            "--default-character-set=utf8mb4");
    command.command().addAll(List.of(arguments));
    command
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("MYSQL_") || name.startsWith("MARIADB_"));
    // MySQL's clients read the user's login file even with --defaults-file, unless it is moved.
    command
        .environment()
        .put("MYSQL_TEST_LOGIN_FILE", workspace.root().resolve("no-login-file").toString());
    return command;
  }

  @Override
  public String log() {
    return supervisor.log();
  }

  @Override
  public synchronized void stop() {
    supervisor.signal(UnixSignal.TERM);
    supervisor.awaitExit();
  }

  @Override
  public synchronized void crash() {
    supervisor.signal(UnixSignal.KILL);
    supervisor.awaitExit();
  }

  @Override
  public synchronized void start() {
    if (!supervisor.isRunning()) {
      startOn(port);
    }
  }

  @Override
  public Runnable restorePoint() {
    Path backup = workspace.home().resolve("backup-" + ServerWorkspace.randomToken());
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

  /** It is a copy of this server's files, which is what a replica that has stopped holds. */
  @Override
  public MysqlServer laggingReplica() {
    return ServerWorkspace.create(
        binaries.isMariadb() ? "mariadb" : "mysql",
        own -> {
          MysqlServer replica = new MysqlServer(binaries, own, settings, password);
          copyData(own, replica.dataFolder());
          replica.writeClientOptions();
          FreePorts.startOnFreePort(free -> replica.startOn(free, "--read-only"));
          return replica;
        });
  }

  @Override
  public void promote() {
    administer("SET GLOBAL read_only = 0");
  }

  /** The files of a server that is held still are those that a crash would leave. */
  private synchronized void copyData(ServerWorkspace owner, Path target) {
    // Dropping a table writes the log out, even on a server whose commits do not.
    administer("CREATE TABLE mysql.sandbox_flush (id INT PRIMARY KEY) ENGINE = InnoDB");
    administer("DROP TABLE mysql.sandbox_flush");
    supervisor.signal(UnixSignal.STOP);
    try {
      owner.copy(dataFolder(), target, file -> !file.getFileName().toString().startsWith("socket"));
    } catch (IOException e) {
      throw new SandboxException("Cannot back up " + this, e);
    } finally {
      supervisor.signal(UnixSignal.CONT);
    }
  }

  private void administer(String sql) {
    try (Connection connection = connect("");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new SandboxException(this + " refused " + sql, e);
    }
  }

  private void writeClientOptions() throws IOException {
    workspace.write(
        clientOptions(), "[client]\nuser=" + ADMIN_USER + "\npassword=" + password + "\n");
  }

  @Override
  public void close() {
    workspace.close();
  }

  @Override
  public String toString() {
    return binaries + " on port " + port;
  }

  private void initialize() {
    List<String> command = new ArrayList<>();
    if (binaries.isMariadb()) {
      Path installation = binaries.server().resolve("../..").normalize();
      Path base = server.resolve("../..").normalize();
      Path installer =
          base.resolve(
              installation.relativize(binaries.program("mariadb-install-db", "mysql_install_db")));
      command.addAll(
          List.of(
              installer.toString(),
              "--no-defaults",
              "--basedir=" + base,
              "--skip-test-db",
              "--skip-name-resolve",
              "--auth-root-socket-user=" + ADMIN_USER));
    } else {
      command.addAll(List.of(server.toString(), "--no-defaults", "--initialize-insecure"));
    }
    command.add("--datadir=" + dataFolder());
    // These are fixed when the data folder is made.
    options.stream()
        .filter(option -> option.matches("--(lower.case.table.names|innodb.page.size)=.*"))
        .forEach(command::add);
    // MariaDB's installer is a script, and killing it would orphan the server that it runs.
    supervisor.run(command, binaries.isMariadb() ? UnixSignal.NONE : UnixSignal.KILL);
  }

  private synchronized void startOn(int chosenPort, String... once) {
    port = chosenPort;
    List<String> command =
        new ArrayList<>(
            List.of(server.toString(), "--no-defaults", "--character-set-server=utf8mb4"));
    if (!binaries.isMariadb()) {
      command.add("--mysqlx=OFF");
    }
    command.addAll(options);
    // The socket's path is relative to the data folder, as a full one can exceed the system's
    // limit.
    command.addAll(
        List.of(
            "--datadir=" + dataFolder(),
            "--pid-file=" + pidFile(),
            "--socket=socket",
            "--bind-address=" + HOST,
            "--port=" + port));
    command.addAll(List.of(once));
    supervisor.start(command, UnixSignal.KILL, this::isReady);
  }

  private boolean isReady(long pid) {
    // The file is written once the port is bound, so the password goes to no other listener.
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

  private static boolean isSwitch(String option) {
    return Stream.of("skip", "enable", "disable").anyMatch(option::startsWith);
  }

  private Path dataFolder() {
    return workspace.home().resolve("data");
  }

  private Path pidFile() {
    return workspace.home().resolve("pid");
  }

  private Path clientOptions() {
    return workspace.root().resolve("client.cnf");
  }
}
