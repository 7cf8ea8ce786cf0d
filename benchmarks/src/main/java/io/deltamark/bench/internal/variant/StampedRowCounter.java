package io.deltamark.bench.internal.variant;

import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.function.LongSupplier;

/** Counts the rows whose stamp has moved. */
final class StampedRowCounter {
  private StampedRowCounter() {}

  /**
   * Starts counting the rows that are stamped later than any is now.
   *
   * @param condition what else must hold for row {@code t}
   */
  static LongSupplier start(ScratchSchema scratch, TableName table, String column, Sql condition) {
    Session session = scratch.session();
    Sql stamp = Sql.of("t.%s", session.dialect().reservedName(column));
    Sql from = Sql.of("FROM %s t", scratch.quote(table));
    Sql later =
        session.one(
            Sql.of("SELECT MAX(%s) %s", stamp, from),
            row -> {
              Object latest = scratch.benchDialect().readStamp(row);
              return latest == null
                  ? Sql.of("%s IS NOT NULL", stamp)
                  : Sql.of("%s > %s", stamp, Sql.bind(latest));
            });
    Sql count = Sql.of("SELECT COUNT(*) %s WHERE %s", from, Sql.and(later, condition));
    return () -> session.one(count, row -> row.getLong(1));
  }
}
