package io.deltamark.sandbox.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.faults.RestorableServer;
import io.deltamark.sandbox.internal.ExternalPrograms;
import io.deltamark.sandbox.internal.FreePorts;
import io.deltamark.sandbox.internal.ProcessSupervisor;
import io.deltamark.sandbox.internal.ProgramVersion;
import io.deltamark.sandbox.internal.ServerWorkspace;
import io.deltamark.sandbox.internal.UnixSignal;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A throwaway PostgreSQL server: UTF-8, the C locale, and otherwise the durable defaults. */
public final class PostgresqlServer implements RestorableServer {
  /** The database that every new server has. */
  public static final String ADMIN_DATABASE = "postgres";

  private static final String ADMIN_USER = "postgres";
  private static final int PID_FILE_STATUS_LINE = 7;

  private final PostgresqlBinaries binaries;
  private final ServerWorkspace workspace;
  private final ProcessSupervisor supervisor;
  private final Path programs;
  private final ProgramVersion version;
  private final String password;
  private volatile int port;

  private PostgresqlServer(PostgresqlBinaries binaries, ServerWorkspace workspace, String password)
      throws IOException {
    this.binaries = binaries;
    this.workspace = workspace;
    this.password = password;
    this.supervisor = new ProcessSupervisor(workspace);
    this.programs = binaries.runnableFolder(workspace);
    String banner =
        ExternalPrograms.output(
            new ProcessBuilder(programs.resolve("postgres").toString(), "--version"));
    this.version =
        ProgramVersion.in(banner)
            .orElseThrow(() -> new SandboxException("Not a PostgreSQL version: " + banner));
  }

  public static PostgresqlServer launch() {
    return launch(Map.of());
  }

  /** Launches {@link PostgresqlBinaries#find()} with extra lines for {@code postgresql.conf}. */
  public static PostgresqlServer launch(Map<String, String> settings) {
    return launch(PostgresqlBinaries.find(), settings);
  }

  public static PostgresqlServer launch(PostgresqlBinaries binaries, Map<String, String> settings) {
    return ServerWorkspace.create(
        "postgresql",
        workspace -> {
          PostgresqlServer server =
              new PostgresqlServer(binaries, workspace, ServerWorkspace.randomToken());
          server.initialize();
          server.configure(settings);
          FreePorts.startOnFreePort(server::startOn);
          return server;
        });
  }

  @Override
  public String version() {
    return version.text();
  }

  public int majorVersion() {
    return version.major();
  }

  public PostgresqlBinaries binaries() {
    return binaries;
  }

  public Path dataFolder() {
    return workspace.home().resolve("data");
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

  @Override
  public String url(String database, String user, String password) {
    return "jdbc:postgresql://%s:%s/%s?user=%s&password=%s"
        .formatted(HOST, port, encode(database), encode(user), encode(password));
  }

  @Override
  public Path program(String name) {
    return binaries.program(name);
  }

  @Override
  public ProcessBuilder command(String program, String... arguments) {
    ProcessBuilder command = new ProcessBuilder(program(program).toString());
    command.command().addAll(List.of(arguments));
    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(name -> name.startsWith("PG"));
    environment.putAll(
        Map.of(
            "PGHOST",
            HOST,
            "PGPORT",
            Integer.toString(port),
            "PGUSER",
            ADMIN_USER,
            "PGPASSWORD",
            password,
            "PGDATABASE",
            ADMIN_DATABASE,
            "PGCLIENTENCODING",
            "UTF8",
            "PSQLRC",
            "/dev/null"));
    return command;
  }

  @Override
  public String log() {
    return supervisor.log();
  }

  @Override
  public synchronized void stop() {
    supervisor.signal(UnixSignal.INT);
    supervisor.awaitExit();
  }

  @Override
  public synchronized void crash() {
    // The postmaster writes no data. It is spared kill -9 so that it frees its shared memory.
    supervisor.signal(UnixSignal.STOP);
    supervisor.killChildren();
    supervisor.signal(UnixSignal.QUIT, UnixSignal.CONT);
    supervisor.awaitExit();
  }

  @Override
  public synchronized void start() {
    if (!supervisor.isRunning()) {
      startOn(port);
    }
  }

  /** Starts again with a Unix socket too, and returns that one's folder. */
  public synchronized Path listenOnSocket() {
    stop();
    startOn(port, "--unix_socket_directories=" + workspace.home());
    return workspace.home();
  }

  /** Launches a streaming replica of this server, with the same users and settings. */
  public PostgresqlServer standby() {
    keepLog();
    return launchCopy(true);
  }

  /** Waits until this standby has replayed all that {@code primary} has logged so far. */
  public void catchUpWith(PostgresqlServer primary) {
    // A synchronous commit flushes earlier asynchronous ones, and ends the log on a whole record.
    String position =
        primary.query(
            "SELECT pg_logical_emit_message(true, 'sandbox', ''), set_config('synchronous_commit', 'local', false)");
    supervisor.await(
        "catch up",
        () ->
            query(
                    "SELECT pg_last_wal_replay_lsn() >= ?::pg_lsn OR NOT pg_is_in_recovery()",
                    position)
                .equals("t"));
  }

  @Override
  public Runnable restorePoint() {
    PostgresqlBackup backup = backup();
    return () -> {
      restore(backup);
      try {
        workspace.delete(backup.folder());
      } catch (IOException e) {
        throw new SandboxException("Cannot remove a backup", e);
      }
    };
  }

  @Override
  public PostgresqlServer laggingReplica() {
    PostgresqlServer replica = standby();
    replica.catchUpWith(this);
    replica.stop();
    try {
      replica.configure(Map.of("primary_conninfo", ""));
    } catch (IOException e) {
      replica.close();
      throw new SandboxException("Cannot cut a standby off", e);
    }
    replica.start();
    return replica;
  }

  /** Turns this standby into a primary on a new timeline. */
  @Override
  public void promote() {
    if (!query("SELECT pg_promote(true, 120)").equals("t")) {
      throw new SandboxException("The standby on port " + port + " was not promoted in time");
    }
  }

  /** Launches a clone from a copy of this server's files: same system id, same timeline. */
  public PostgresqlServer copy() {
    return launchCopy(false);
  }

  /**
   * Copies the data folder, without disturbing sessions, for {@link #restore} or {@link #recover}.
   */
  public PostgresqlBackup backup() {
    keepLog();
    return PostgresqlBackup.take(
        this, workspace, workspace.home().resolve("backup-" + ServerWorkspace.randomToken()));
  }

  /** Puts a backup's files in place of the data and starts again, on the same port and timeline. */
  public synchronized void restore(PostgresqlBackup backup) {
    stop();
    try {
      replaceData(backup);
    } catch (IOException e) {
      throw new SandboxException("Cannot restore the server on port " + port, e);
    }
    start();
  }

  /** Names the present moment for {@link #recover}. */
  public void createRestorePoint(String name) {
    query("SELECT pg_create_restore_point(?)", name);
  }

  /**
   * Point-in-time recovery: restores a backup, replays the log up to a restore point created after
   * it, and opens a new timeline, on the same port.
   */
  public synchronized void recover(PostgresqlBackup backup, String restorePoint) {
    stop();
    try {
      Path archive = workspace.home().resolve("archive");
      workspace.delete(archive);
      Files.move(dataFolder().resolve("pg_wal"), archive);
      replaceData(backup);
      workspace.write(dataFolder().resolve("recovery.signal"), "");
    } catch (IOException e) {
      throw new SandboxException("Cannot recover the server on port " + port, e);
    }
    // With hot standby off, the server reports ready only once recovery has ended.
    startOn(
        port,
        "--restore_command=cp ../archive/%f %p",
        "--recovery_target_name=" + restorePoint,
        "--recovery_target_action=promote",
        "--hot_standby=off");
  }

  @Override
  public void close() {
    workspace.close();
  }

  @Override
  public String toString() {
    return "PostgreSQL " + version() + " on port " + port;
  }

  private void initialize() throws IOException {
    Path passwordFile = workspace.write(workspace.home().resolve("password"), password);
    supervisor.run(
        List.of(
            programs.resolve("initdb").toString(),
            "--pgdata=" + dataFolder(),
            "--username=" + ADMIN_USER,
            "--pwfile=" + passwordFile,
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync"),
        UnixSignal.TERM);
    Files.delete(passwordFile);
  }

  /** Settings go in the file, not on the command line, so that ALTER SYSTEM can override them. */
  private void configure(Map<String, String> settings) throws IOException {
    StringBuilder lines = new StringBuilder();
    settings.forEach(
        (name, value) -> {
          if (!name.matches("[\\w.]+")) {
            throw new SandboxException("'" + name + "' is not the name of a PostgreSQL setting");
          }
          String quoted = value.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n");
          lines.append(name).append(" = '").append(quoted).append("'\n");
        });
    Files.writeString(dataFolder().resolve("postgresql.conf"), lines, StandardOpenOption.APPEND);
  }

  private synchronized void startOn(int chosenPort, String... options) {
    port = chosenPort;
    List<String> command =
        new ArrayList<>(
            List.of(
                programs.resolve("postgres").toString(),
                "-D",
                dataFolder().toString(),
                "--port=" + port,
                "--listen_addresses=" + HOST,
                "--unix_socket_directories="));
    command.addAll(List.of(options));
    supervisor.start(command, UnixSignal.QUIT, this::isReady);
  }

  private boolean isReady(long pid) {
    List<String> lines = ProcessSupervisor.readPidFile(dataFolder().resolve("postmaster.pid"));
    return lines.size() > PID_FILE_STATUS_LINE
        && lines.get(0).equals(Long.toString(pid))
        && lines.get(PID_FILE_STATUS_LINE).strip().equals("ready");
  }

  private PostgresqlServer launchCopy(boolean standby) {
    return ServerWorkspace.create(
        "postgresql",
        target -> {
          PostgresqlServer copy = new PostgresqlServer(binaries, target, password);
          PostgresqlBackup.take(this, target, copy.dataFolder());
          if (standby) {
            target.write(copy.dataFolder().resolve("standby.signal"), "");
            copy.configure(
                Map.of(
                    "primary_conninfo",
                    "host=%s port=%s user=%s password=%s"
                        .formatted(HOST, port, ADMIN_USER, password),
                    "wal_retrieve_retry_interval",
                    "100ms"));
          }
          FreePorts.startOnFreePort(copy::startOn);
          return copy;
        });
  }

  private void replaceData(PostgresqlBackup backup) throws IOException {
    if (!Files.isDirectory(backup.folder())) {
      throw new IOException("the backup went when its server was closed");
    }
    workspace.delete(dataFolder());
    workspace.copy(backup.folder(), dataFolder(), entry -> true);
  }

  /** Keeps enough log for a standby that lags, or for recovery from a backup. */
  private void keepLog() {
    query(
        majorVersion() >= 13
            ? "ALTER SYSTEM SET wal_keep_size = '1GB'"
            : "ALTER SYSTEM SET wal_keep_segments = 64");
    query("SELECT pg_reload_conf()");
  }

  /** Runs a statement as the administrator and returns its first value, if it has one. */
  private String query(String sql, String... parameters) {
    try (Connection connection = connect(ADMIN_DATABASE);
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      if (!statement.execute()) {
        return "";
      }
      try (ResultSet result = statement.getResultSet()) {
        return result.next() ? String.valueOf(result.getString(1)) : "";
      }
    } catch (SQLException e) {
      throw new SandboxException(this + " refused " + sql, e);
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
