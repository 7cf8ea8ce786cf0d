package io.deltamark.core.internal;

import io.deltamark.core.FailureException;
import java.sql.SQLException;

/** Names the table in a database's error, which by itself names only the connection. */
public final class TableFailure {
  /** The SQLSTATEs for bytes that are invalid in an encoding, or have no equivalent in another. */
  private static final String BAD_ENCODING = "22021|22P05";

  private TableFailure() {}

  /** The failure as one of this table, with the same cause and retryability. */
  public static FailureException reading(Object table, FailureException failure) {
    SQLException cause = failure.sqlCause().orElse(null);
    if (cause == null || failure.object().equals(table.toString())) {
      return failure;
    }
    String problem = failure.problem() + ", while reading it from " + failure.object();
    String nextStep =
        String.valueOf(cause.getSQLState()).matches(BAD_ENCODING)
            ? "One of its values has no UTF-8 form: correct it, or leave its column out"
            : failure.nextStep();
    return failure.isRetryable()
        ? FailureException.passing(table, problem, nextStep, cause)
        : FailureException.lasting(table, problem, nextStep, cause);
  }
}
