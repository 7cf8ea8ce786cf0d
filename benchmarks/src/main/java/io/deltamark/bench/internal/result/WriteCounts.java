package io.deltamark.bench.internal.result;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The rows written to a table in some period.
 *
 * @param seconds the period's length, or 0 if the database does not tell when it began
 */
public record WriteCounts(long inserts, long updates, long deletes, double seconds) {
  private static final double SECONDS_PER_DAY = 86_400;

  /** Reads a row that has a column named after each component. */
  public static WriteCounts read(ResultSet row) throws SQLException {
    return new WriteCounts(
        row.getLong("inserts"),
        row.getLong("updates"),
        row.getLong("deletes"),
        row.getDouble("seconds"));
  }

  /** The writes since an earlier reading; all of them if the counters were reset in between. */
  public WriteCounts since(WriteCounts earlier, double elapsedSeconds) {
    return inserts < earlier.inserts || updates < earlier.updates || deletes < earlier.deletes
        ? new WriteCounts(inserts, updates, deletes, elapsedSeconds)
        : new WriteCounts(
            inserts - earlier.inserts,
            updates - earlier.updates,
            deletes - earlier.deletes,
            elapsedSeconds);
  }

  public double perDay(DmlOperation operation) {
    long count =
        switch (operation) {
          case INSERT -> inserts;
          case UPDATE -> updates;
          case DELETE -> deletes;
        };
    return count * SECONDS_PER_DAY / seconds;
  }
}
