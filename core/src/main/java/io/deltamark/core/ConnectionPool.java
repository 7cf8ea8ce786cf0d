package io.deltamark.core;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.url.DeltamarkDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** Keeps connections open from one pull to the next. Needs HikariCP on the class path. */
public final class ConnectionPool implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private final Pooled source;
  private final Database database;

  private ConnectionPool(Database direct, int size) {
    source = new Pooled(direct.dataSource());
    source.setPoolName("deltamark");
    source.setDataSource(direct.dataSource());
    source.setMaximumPoolSize(size);
    source.setMinimumIdle(0);
    source.setConnectionTimeout(LONGEST_WAIT.toMillis());
    source.setValidationTimeout(LONGEST_WAIT.toMillis());
    source.setInitializationFailTimeout(-1);
    database = direct.withDataSource(source);
  }

  /** Pools at most this many connections. Fails at once if it cannot connect now. */
  public static ConnectionPool open(Database database, int size) {
    Session.open(database).close();
    return new ConnectionPool(database, size);
  }

  /** Pools at most this many connections, and makes none until one is asked for. */
  public static ConnectionPool lazy(Database database, int size) {
    return new ConnectionPool(database, size);
  }

  /** The same database, through the pool. */
  public Database database() {
    return database;
  }

  @Override
  public void close() {
    source.close();
  }

  /** Fails with the driver's own error, and is named like the data source behind it. */
  private static final class Pooled extends HikariDataSource implements DeltamarkDataSource {
    private final DataSource direct;

    Pooled(DataSource direct) {
      this.direct = direct;
    }

    @Override
    public DataSource unpooled() {
      return direct;
    }

    @Override
    public void evictConnections() {
      Optional.ofNullable(getHikariPoolMXBean()).ifPresent(HikariPoolMXBean::softEvictConnections);
    }

    @Override
    public Connection getConnection() throws SQLException {
      try {
        return super.getConnection();
      } catch (SQLTransientConnectionException timeout) {
        // An unclassified cause may come from an old connection that the pool has dropped.
        if (timeout.getCause() instanceof SQLException cause
            && SqlErrors.kindOf(cause) != Dialect.ErrorKind.OTHER) {
          throw cause;
        }
        String last =
            timeout.getCause() == null
                ? ""
                : "; the last error was: " + timeout.getCause().getMessage();
        throw new SQLTransientConnectionException(
            "no answer in " + LONGEST_WAIT.toSeconds() + " s" + last, "08001", timeout);
      }
    }

    @Override
    public String toString() {
      return direct instanceof DeltamarkDataSource ? direct.toString() : "database";
    }
  }
}
