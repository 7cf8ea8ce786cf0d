package io.deltamark.core.internal;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.session.ServerSession;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.url.UrlScheme;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What sets a database apart at the lowest level: names, literals, errors. Found as a service. */
public interface Dialect {
  /** The name that users know it by, as in {@code --dialect}. */
  String id();

  /** Whether a connection leads to this kind of database. */
  boolean recognizes(DatabaseMetaData server) throws SQLException;

  UrlScheme urlScheme();

  /** An unquoted name as the dictionary stores it. */
  String foldCase(String unquoted);

  /** The name, quoted; or a refusal if it cannot be written safely. */
  Sql identifier(String name);

  /** The text as a literal that holds no raw line break and nothing that Liquibase expands. */
  Sql literal(String text);

  /** The schema of Deltamark's objects when none is chosen. */
  String defaultHomeSchema(String tableSchema);

  /** The packages of its drivers, each with its last dot. */
  List<String> driverPackages();

  /** Classifies an error of this database by its SQLSTATE or vendor code. */
  ErrorKind classify(SQLException error);

  /** The next step after a failure to connect, where the driver's own words do not give it. */
  default Optional<String> adviceOnConnecting(SQLException error) {
    return Optional.empty();
  }

  /** Whether a login failed on its TLS settings, which no retry can mend. */
  default boolean isTlsMismatch(SQLException error) {
    return false;
  }

  Dictionary dictionary(Session session);

  /** The server's end of a new session; empty where an ordinary user can neither see nor end it. */
  default Optional<ServerSession> serverSession(Session session) {
    return Optional.empty();
  }

  /** A type as a person wrote it, in the spelling that the dictionary reader gives it. */
  default String normalizeType(String written) {
    return written;
  }

  default Sql table(TableName table) {
    return Sql.of("%s.%s", identifier(table.schema()), identifier(table.name()));
  }

  /** One of Deltamark's own columns or objects, by its lower-case name. */
  default Sql reservedName(String name) {
    return identifier(foldCase(name));
  }

  /** One of Deltamark's own objects, by its schema and lower-case name. */
  default Sql reservedObject(String home, String name) {
    return table(new TableName(home, foldCase(name)));
  }

  /** The kinds of error that callers act on. */
  enum ErrorKind {
    /** A lock wait ran out, a deadlock, or a snapshot that DDL or age made unusable. */
    CONTENTION,
    /** The server is unreachable or restarting. */
    CONNECTION,
    /** The server or the account is at its limit of connections. */
    FULL,
    /**
     * The server answers but cannot do the work now: it is read-only or out of room, or cancelled
     * it.
     */
    UNAVAILABLE,
    /** A row is larger than the driver takes, given the heap. */
    TOO_LARGE,
    /** The user or password is wrong. */
    LOGIN,
    /** A privilege is missing. */
    PERMISSION,
    /** A table or schema does not exist. */
    MISSING_OBJECT,
    OTHER
  }
}
