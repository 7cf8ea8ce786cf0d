package io.deltamark.core.postgresql;

import static java.util.Objects.requireNonNullElse;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Dialect.ErrorKind;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.session.ServerSession;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.url.UrlScheme;
import io.deltamark.core.text.Printable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** PostgreSQL 14 and later. */
public final class PostgresqlDialect implements Dialect {
  public static final String ID = "postgresql";

  @Override
  public String id() {
    return ID;
  }

  @Override
  public boolean recognizes(DatabaseMetaData server) throws SQLException {
    return server.getDatabaseProductName().equals("PostgreSQL");
  }

  @Override
  public UrlScheme urlScheme() {
    return new PostgresqlUrlScheme();
  }

  @Override
  public String foldCase(String unquoted) {
    // The server folds only ASCII letters in a multibyte encoding.
    StringBuilder folded = new StringBuilder(unquoted.length());
    unquoted
        .chars()
        .forEach(c -> folded.append((char) (c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c)));
    return folded.toString();
  }

  @Override
  public Sql identifier(String name) {
    String doubled = name.replace("\"", "\"\"");
    return Sql.of(
        name.chars().anyMatch(PostgresqlDialect::needsEscape)
            ? "U&\"" + escape(doubled, "\\") + '"'
            : '"' + doubled + '"');
  }

  @Override
  public Sql literal(String text) {
    String doubled = text.replace("'", "''");
    return Sql.of(
        text.chars().anyMatch(PostgresqlDialect::needsEscape)
            ? "E'" + escape(doubled, "\\u") + "'"
            : "'" + doubled + "'");
  }

  // With no raw dollar sign, a name can neither end a function body nor be a Liquibase property.
  private static boolean needsEscape(int c) {
    return c == '$' || c == '\\' || Printable.isUnsafe(c);
  }

  private static String escape(String text, String prefix) {
    StringBuilder out = new StringBuilder();
    text.chars()
        .forEach(
            c ->
                out.append(
                    needsEscape(c)
                        ? prefix + HexFormat.of().toHexDigits((char) c)
                        : String.valueOf((char) c)));
    return out.toString();
  }

  @Override
  public String normalizeType(String written) {
    return PostgresqlTypeNames.normalize(written);
  }

  @Override
  public String defaultHomeSchema(String tableSchema) {
    return "deltamark";
  }

  @Override
  public List<String> driverPackages() {
    return List.of("org.postgresql.");
  }

  @Override
  public ErrorKind classify(SQLException error) {
    String state = requireNonNullElse(error.getSQLState(), "");
    return switch (state) {
      case "55P03", "40P01", "40001" -> ErrorKind.CONTENTION;
      // The driver reports a missing password as a rejected connection.
      case "28000", "28P01", "08004" -> ErrorKind.LOGIN;
      // Stopped or starting; or the session outlasted one of the server's timeouts.
      case "57P01", "57P02", "57P03", "57P05", "25P03", "25P04" -> ErrorKind.CONNECTION;
      // Read-only, as in a failover; out of disk; cancelled.
      case "25006", "53100", "57014" -> ErrorKind.UNAVAILABLE;
      case "53300" -> ErrorKind.FULL;
      case "42501" -> ErrorKind.PERMISSION;
      case "42P01", "3F000", "3D000" -> ErrorKind.MISSING_OBJECT;
      default -> SqlErrors.isConnectionState(error) ? ErrorKind.CONNECTION : ErrorKind.OTHER;
    };
  }

  // The driver gives these the SQLSTATEs of a lost connection and of a refused login.
  @Override
  public boolean isTlsMismatch(SQLException error) {
    boolean network =
        error.getCause() instanceof IOException
            && !(error.getCause() instanceof FileNotFoundException);
    return !network
        && Stream.of(error.getStackTrace())
            .limit(1)
            .anyMatch(
                thrower ->
                    thrower.getClassName().startsWith("org.postgresql.ssl.")
                        || thrower.getMethodName().equals("enableSSL"));
  }

  @Override
  public Dictionary dictionary(Session session) {
    return new PostgresqlDictionary(session);
  }

  @Override
  public Optional<ServerSession> serverSession(Session session) {
    return Optional.of(session.withShortTimeout(() -> PostgresqlServerSession.of(session)));
  }
}
