package io.deltamark.core.internal.errors;

import io.deltamark.core.FailureException;
import java.sql.SQLException;
import java.util.function.Supplier;

/** Names the table in a database's error, which by itself names only the connection. */
public final class TableErrors {
  /** The SQLSTATEs for bytes that are invalid in an encoding, or have no equivalent in another. */
  private static final String BAD_ENCODING = "22021|22P05";

  private TableErrors() {}

  /** Runs work on a table's rows, and names the table if one is too large for the heap. */
  public static <T> T catchOutOfMemory(Supplier<Object> table, Supplier<T> work) {
    try {
      return work.get();
    } catch (OutOfMemoryError e) {
      throw outOfMemory(table.get(), e);
    }
  }

  public static FailureException outOfMemory(Object table, Throwable cause) {
    long heap = Runtime.getRuntime().maxMemory() >> 20;
    return FailureException.lasting(
        table,
        "out of memory: a heap of %s MB is sure to hold only rows of up to %s MB"
            .formatted(heap, heap / 8),
        "Give Java eight times the largest row, as in JAVA_OPTS=-Xmx2g, or leave its large columns out",
        cause);
  }

  /** The failure as one of this table, with the same cause and retryability. */
  public static FailureException whileReading(Object table, FailureException failure) {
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
