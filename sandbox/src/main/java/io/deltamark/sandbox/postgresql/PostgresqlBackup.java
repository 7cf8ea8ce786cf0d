package io.deltamark.sandbox.postgresql;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.internal.ServerWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** A file copy of a running server's data folder. It lasts until that server is closed. */
public final class PostgresqlBackup {
  private static final Set<String> LEFT_OUT = Set.of("postmaster.pid", "postmaster.opts");
  private static final Set<String> LEFT_EMPTY = Set.of("pg_wal", "pg_replslot", "pg_dynshmem");

  private final Path folder;

  private PostgresqlBackup(Path folder) {
    this.folder = folder;
  }

  /** Uses the low-level backup functions, because the embedded binaries lack pg_basebackup. */
  static PostgresqlBackup take(PostgresqlServer server, ServerWorkspace workspace, Path target) {
    boolean hasNewNames = server.majorVersion() >= 15;
    String start =
        hasNewNames
            ? "pg_backup_start('sandbox', true)"
            : "pg_start_backup('sandbox', true, false)";
    String stop = hasNewNames ? "pg_backup_stop(false)" : "pg_stop_backup(false, false)";
    Path data = server.dataFolder();
    try (Connection connection = server.connect(PostgresqlServer.ADMIN_DATABASE);
        Statement statement = connection.createStatement()) {
      // The slot keeps the log from being recycled until it has been copied.
      statement.execute(
          "SELECT pg_create_physical_replication_slot('backup_' || pg_backend_pid(), true, true)");
      String first;
      try (ResultSet started = statement.executeQuery("SELECT pg_walfile_name(" + start + ")")) {
        started.next();
        first = started.getString(1);
      }
      workspace.copy(data, target, entry -> belongsInBackup(data.relativize(entry)));
      try (ResultSet stopped =
          statement.executeQuery("SELECT pg_walfile_name(lsn), labelfile FROM " + stop)) {
        stopped.next();
        String last = stopped.getString(1);
        workspace.write(target.resolve("backup_label"), stopped.getString(2));
        workspace.copy(
            data.resolve("pg_wal"),
            target.resolve("pg_wal"),
            entry -> isNeededWalFile(entry.getFileName().toString(), first, last));
      }
      return new PostgresqlBackup(target);
    } catch (IOException | SQLException e) {
      throw new SandboxException("Cannot back up the server on port " + server.port(), e);
    }
  }

  Path folder() {
    return folder;
  }

  /** Puts the backup's files in place of a stopped server's data folder. */
  void replace(Path dataFolder, ServerWorkspace workspace) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException("the backup went when its server was closed");
    }
    workspace.delete(dataFolder);
    workspace.copy(folder, dataFolder, entry -> true);
  }

  private static boolean belongsInBackup(Path entry) {
    String top = entry.getName(0).toString();
    return entry.getNameCount() == 1 ? !LEFT_OUT.contains(top) : !LEFT_EMPTY.contains(top);
  }

  private static boolean isNeededWalFile(String name, String first, String last) {
    return name.endsWith(".history") || (name.compareTo(first) >= 0 && name.compareTo(last) <= 0);
  }
}
