package io.deltamark.bench.internal.server;

import io.deltamark.bench.Throwaway;
import io.deltamark.core.Database;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.Server;
import io.deltamark.sandbox.mysql.MysqlBinaries;
import io.deltamark.sandbox.mysql.MysqlServer;
import io.deltamark.sandbox.postgresql.PostgresqlServer;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A throwaway server, set up so that neither the disk nor background work hides a trigger's cost.
 */
public final class BenchServer implements AutoCloseable {
  private static final long CACHE_BYTES_PER_ROW = 700;
  private static final long LEAST_CACHE_MB = 128;

  private final Server server;
  private final String database;
  private final Map<String, String> settings;

  private BenchServer(Server server, String database, Map<String, String> settings) {
    this.server = server;
    this.database = database;
    this.settings = settings;
  }

  /** Launches a server whose cache holds a table of this size, if memory allows. */
  public static BenchServer launch(Throwaway kind, int rows) {
    long megabytes =
        Math.max(
            LEAST_CACHE_MB, Math.min(2 * CACHE_BYTES_PER_ROW * rows, physicalMemory() / 4) >> 20);
    try {
      return switch (kind) {
        case POSTGRESQL -> postgresql(megabytes);
        case MARIADB -> mysql(kind, MysqlBinaries.mariadb(), "innodb-log-file-size", megabytes);
        case MYSQL -> mysql(kind, MysqlBinaries.mysql(), "innodb-redo-log-capacity", megabytes);
      };
    } catch (SandboxException e) {
      throw FailureException.lasting(
          kind, "the throwaway server did not start: " + e.getMessage(), "", e);
    }
  }

  // Log files are never reused, as the variant that ran first would pay for making them.
  private static BenchServer postgresql(long megabytes) {
    Map<String, String> settings =
        new TreeMap<>(
            Map.of(
                "shared_buffers", megabytes + "MB",
                "max_wal_size", "32GB",
                "checkpoint_timeout", "1h",
                "wal_recycle", "off",
                "wal_init_zero", "off",
                "synchronous_commit", "off",
                "autovacuum", "off"));
    return new BenchServer(
        PostgresqlServer.launch(settings), PostgresqlServer.ADMIN_DATABASE, settings);
  }

  private static BenchServer mysql(
      Throwaway kind, Optional<MysqlBinaries> binaries, String logSize, long megabytes) {
    Map<String, String> settings =
        new TreeMap<>(
            Map.of(
                "innodb-buffer-pool-size",
                megabytes + "M",
                logSize,
                megabytes + "M",
                "innodb-flush-log-at-trx-commit",
                "0",
                "skip-log-bin",
                ""));
    MysqlBinaries found =
        binaries.orElseThrow(
            () ->
                new RefusedException(
                    kind, "it is not installed here", "Install it, or give a database's URL"));
    return new BenchServer(
        MysqlServer.launch(found, settings), MysqlServer.ADMIN_DATABASE, settings);
  }

  public static long physicalMemory() {
    return ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
        .getTotalMemorySize();
  }

  public Database database() {
    return Database.at(server.url(database));
  }

  public Map<String, String> settings() {
    return settings;
  }

  @Override
  public void close() {
    server.close();
  }
}
