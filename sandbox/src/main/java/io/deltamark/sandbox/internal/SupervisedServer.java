package io.deltamark.sandbox.internal;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The part of a throwaway server that every database shares: folder, process, port and password.
 */
public abstract class SupervisedServer implements Server {
  // Below the ephemeral range, so that no client socket takes a stopped server's port.
  private static final int FIRST_PORT = 15_000;
  private static final int LAST_PORT = 32_000;
  private static final int PORT_ATTEMPTS = 100;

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

  /** Starts on a free port, and on another if some other process takes that one first. */
  protected synchronized void startOnFreePort(String... extraOptions) {
    for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
      port = ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT);
      if (isFree(port)) {
        try {
          startProcess(extraOptions);
          return;
        } catch (SandboxException e) {
          if (isFree(port)) {
            throw e;
          }
        }
      }
    }
    throw new SandboxException(
        "Found no free port on " + HOST + " from " + FIRST_PORT + " to " + LAST_PORT);
  }

  @SuppressWarnings("AddressSelection") // HOST is a literal address.
  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(HOST, port));
      return true;
    } catch (IOException taken) {
      return false;
    }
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
