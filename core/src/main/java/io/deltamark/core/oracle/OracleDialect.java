package io.deltamark.core.oracle;

import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.Dialect.ErrorKind;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.session.SessionDialect;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.url.UrlScheme;
import io.deltamark.core.text.Printable;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.List;

/** Oracle Database 19c and later. */
public final class OracleDialect implements SessionDialect {
  public static final String ID = "oracle";

  @Override
  public String id() {
    return ID;
  }

  @Override
  public boolean recognizes(DatabaseMetaData server) throws SQLException {
    return server.getDatabaseProductName().startsWith("Oracle");
  }

  @Override
  public UrlScheme urlScheme() {
    return new OracleUrlScheme();
  }

  @Override
  public String foldCase(String unquoted) {
    // Letter by letter: String.toUpperCase would turn one sharp s into two letters.
    int[] folded = unquoted.codePoints().map(Character::toUpperCase).toArray();
    return new String(folded, 0, folded.length);
  }

  @Override
  public Sql identifier(String name) {
    // Oracle has no escapes in names. "${" starts a Liquibase property, and "]'" ends the q'[...]'
    // literals that hold our DDL.
    if (name.isEmpty()
        || name.contains("\"")
        || name.contains("${")
        || name.contains("]'")
        || Printable.UNSAFE.matcher(name).find()) {
      throw new RefusedException(
          name,
          "on Oracle a name cannot be empty or hold a double quote, a control character, ${ or ]'",
          "Rename it, or leave it out");
    }
    return Sql.of('"' + name + '"');
  }

  @Override
  public Sql literal(String text) {
    String quoted = "'" + text.replace("'", "''").replace("${", "$' || '{") + "'";
    String escape = "' || TO_CHAR(UNISTR('\\\\%04x')) || '";
    return Sql.of(
        Printable.UNSAFE
            .matcher(quoted)
            .replaceAll(c -> escape.formatted((int) c.group().charAt(0))));
  }

  @Override
  public String normalizeType(String written) {
    return OracleTypes.normalize(written);
  }

  @Override
  public List<String> driverPackages() {
    return List.of("oracle.");
  }

  @Override
  public ErrorKind classify(SQLException error) {
    return switch (error.getErrorCode()) {
      // A lock was busy, or a deadlock was broken.
      case 54, 60, 4020, 4021, 30006, 8177 -> ErrorKind.CONTENTION;
      // DDL or age made the snapshot unusable.
      case 1466, 1555, 8176, 8103, 1410 -> ErrorKind.CONTENTION;
      case 1005, 1017, 1045, 28000, 28001, 28009 -> ErrorKind.LOGIN;
      // The session was killed, or the server is stopping or starting.
      case 28, 1012, 1033, 1034, 1089, 1090, 1092, 1109, 2396, 3113, 3114, 3135 ->
          ErrorKind.CONNECTION;
      case 12170, 12514, 12516, 12518, 12519, 12520, 12526, 12527, 12528, 12537, 12541 ->
          ErrorKind.CONNECTION;
      // Read-only, as in a switchover; the archiver is stuck; cancelled.
      case 16000, 372, 257, 1013 -> ErrorKind.UNAVAILABLE;
      case 18, 20, 2391 -> ErrorKind.FULL;
      case 1031, 1950, 41900 -> ErrorKind.PERMISSION;
      case 942, 1435, 1918 -> ErrorKind.MISSING_OBJECT;
      default -> error instanceof SQLRecoverableException ? ErrorKind.CONNECTION : ErrorKind.OTHER;
    };
  }

  @Override
  public Dictionary dictionary(Session session) {
    return new OracleDictionary(session);
  }
}
