package io.deltamark.core.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Dialect.ErrorKind;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.session.ServerSession;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.session.SessionDialect;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.url.UrlScheme;
import io.deltamark.core.text.Printable;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What MariaDB and MySQL share. Its SQL means the same under any {@code sql_mode} but ORACLE. */
public abstract sealed class MysqlDialect implements SessionDialect {

  private static final String LACKS_SERVER_KEY = "S1009";

  /** With a failover URL, the driver has reconnected and the transaction is lost. */
  private static final String FAILED_OVER = "25S03";

  /** MariaDB 10.6 and later. */
  public static final class Mariadb extends MysqlDialect {
    @Override
    public boolean isMariadb() {
      return true;
    }
  }

  /** MySQL 8.0.30 and later. */
  public static final class Mysql extends MysqlDialect {
    @Override
    public boolean isMariadb() {
      return false;
    }
  }

  public abstract boolean isMariadb();

  /** Whether a dialect of this family is MariaDB's. */
  public static boolean isMariadb(Dialect dialect) {
    return dialect instanceof Mariadb;
  }

  @Override
  public String id() {
    return isMariadb() ? "mariadb" : "mysql";
  }

  @Override
  public boolean recognizes(DatabaseMetaData server) throws SQLException {
    // A driver can be told to call MariaDB "MySQL"; the version still gives it away.
    String product = server.getDatabaseProductName();
    return (product.equals("MariaDB") || product.equals("MySQL"))
        && server.getDatabaseProductVersion().contains("MariaDB") == isMariadb();
  }

  @Override
  public UrlScheme urlScheme() {
    return new MysqlUrlScheme(
        isMariadb()
            ? List.of("jdbc:mariadb:", "mariadb:")
            : List.of("jdbc:mariadb:", "jdbc:mysql:", "mysql:"));
  }

  @Override
  public String foldCase(String unquoted) {
    return unquoted;
  }

  @Override
  public Sql identifier(String name) {
    if (Printable.UNSAFE.matcher(name).find()) {
      throw new RefusedException(
          name,
          "this name holds a control character, which SQL here has no escape for",
          "Rename it");
    }
    return Sql.of('`' + name.replace("`", "``") + '`');
  }

  // What a backslash or a non-ASCII byte means depends on the session; hex does not.
  @Override
  public Sql literal(String text) {
    boolean plain =
        text.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '\\') && !text.contains("${");
    return Sql.of(
        plain
            ? "'" + text.replace("'", "''") + "'"
            : "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'");
  }

  @Override
  public String normalizeType(String written) {
    return MysqlTypes.normalize(written);
  }

  @Override
  public List<String> driverPackages() {
    return List.of("org.mariadb.", "com.mysql.");
  }

  @Override
  public ErrorKind classify(SQLException error) {
    // A row over a quarter of the heap has no error code, and looks like a lost connection.
    if (Stream.of(error, error.getCause())
        .anyMatch(cause -> String.valueOf(cause).contains("received packet size"))) {
      return ErrorKind.TOO_LARGE;
    }
    return switch (error.getErrorCode()) {
      // A row or table is newer than the snapshot, or a lock wait ran out or deadlocked.
      case 1020, 1205, 1213, 1412, 3024 -> ErrorKind.CONTENTION;
      case 1045, 1698, 1862, 3118, 4151 -> ErrorKind.LOGIN;
      // Shutting down, killed, idle for too long.
      case 1053, 1927, 4031 -> ErrorKind.CONNECTION;
      case 1040, 1203, 1226 -> ErrorKind.FULL;
      // Read-only, as in a failover; out of disk; a cluster node that is not ready; cancelled.
      case 1290, 1792, 1836, 1021, 1047, 1317, 1969 -> ErrorKind.UNAVAILABLE;
      case 1044, 1142, 1143, 1227, 1370, 1410, 1419 -> ErrorKind.PERMISSION;
      case 1049, 1146, 1305 -> ErrorKind.MISSING_OBJECT;
      default ->
          SqlErrors.isConnectionState(error) || FAILED_OVER.equals(error.getSQLState())
              ? ErrorKind.CONNECTION
              : ErrorKind.OTHER;
    };
  }

  @Override
  public Optional<String> adviceOnConnecting(SQLException error) {
    return LACKS_SERVER_KEY.equals(error.getSQLState())
        ? Optional.of(
            "MySQL takes this password only encrypted: add ?sslmode=require to the URL, or ?allowPublicKeyRetrieval=true on a network that you trust")
        : Optional.empty();
  }

  @Override
  public Dictionary dictionary(Session session) {
    return new MysqlDictionary(session);
  }

  @Override
  public Optional<ServerSession> serverSession(Session session) {
    return Optional.of(session.withShortTimeout(() -> MysqlServerSession.of(session)));
  }
}
