package io.deltamark.sandbox.workload;

import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.Set;

/** What a database error means to a writer. */
enum WriterErrorKind {
  /** A deadlock, duplicate key, lock timeout or serialization failure, as writers must expect. */
  CONFLICT,
  /** The session or the server has gone. */
  DISCONNECT,
  UNEXPECTED;

  private static final Set<String> CONFLICT_STATES = Set.of("40001", "40P01", "23505", "55P03");

  /** These SQLSTATEs also cover unexpected errors, so the vendor's code must match too. */
  private static final Set<String> CONFLICT_CODES =
      Set.of(
          "23000/1062", // MariaDB and MySQL: duplicate key
          "HY000/1205", // MariaDB and MySQL: lock wait timeout
          "HY000/1020", // MariaDB: row changed since the snapshot
          "23000/1", // Oracle: duplicate key
          "61000/60", // Oracle: deadlock
          "61000/54", // Oracle: resource busy
          "72000/8177"); // Oracle: cannot serialize

  private static final int MYSQL_SYNTAX_ERROR = 1064;

  private static final Set<String> SHUTDOWN_STATES = Set.of("57P01", "57P02", "57P03", "70100");

  static WriterErrorKind of(SQLException error) {
    String state = Objects.requireNonNullElse(error.getSQLState(), "");
    if (CONFLICT_STATES.contains(state)
        || CONFLICT_CODES.contains(state + "/" + error.getErrorCode())) {
      return CONFLICT;
    }
    boolean gone =
        state.startsWith("08")
            || SHUTDOWN_STATES.contains(state)
            || error instanceof SQLRecoverableException
            || error instanceof SQLTransientConnectionException
            || isKilledWhileLoadingTriggers(error);
    return gone ? DISCONNECT : UNEXPECTED;
  }

  /** MariaDB reports this as an ordinary syntax error, so only the message identifies it. */
  private static boolean isKilledWhileLoadingTriggers(SQLException error) {
    return error.getErrorCode() == MYSQL_SYNTAX_ERROR
        && String.valueOf(error.getMessage())
            .endsWith("has an error in its body: 'Query was empty'");
  }
}
