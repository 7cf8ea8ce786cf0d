package io.deltamark.sandbox.internal;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The part of a throwaway server that every database shares: folder, process, port and password.
 */
public abstract class SupervisedServer implements Server {
  protected final ServerWorkspace workspace;
  protected final ProcessSupervisor supervisor;
  private final String password;
  private volatile int port;

  protected SupervisedServer(ServerWorkspace workspace, String password) {
    this.workspace = workspace;
    this.supervisor = new ProcessSupervisor(workspace);
    this.password = password;
  }

  /** Starts the process on {@link #port} with these extra options, and waits until it is ready. */
  protected abstract void startProcess(String... extraOptions);

  @Override
  public int port() {
    return port;
  }

  @Override
  public Path folder() {
    return workspace.home();
  }

  public Path dataFolder() {
    return folder().resolve("data");
  }

  @Override
  public String adminPassword() {
    return password;
  }

  @Override
  public String log() {
    return supervisor.log();
  }

  @Override
  public synchronized void start() {
    if (!supervisor.isRunning()) {
      startProcess();
    }
  }

  @Override
  public void close() {
    workspace.close();
  }

  protected synchronized void startOnFreePort(String... extraOptions) {
    FreePorts.startOnFreePort(
        free -> {
          port = free;
          startProcess(extraOptions);
        });
  }

  protected Path newBackupFolder() {
    return folder().resolve("backup-" + ServerWorkspace.randomToken());
  }

  /** Runs a statement as the administrator and returns its first value, if it has one. */
  protected String query(String sql, String... parameters) {
    try (Connection connection = connect(adminDatabase());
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
}
