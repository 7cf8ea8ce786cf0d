package io.deltamark.replicate.internal.diff;

import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.value.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Adds a query's rows to a table of the same database, which is created if it is missing. */
public final class ResultTableWriter {
  private ResultTableWriter() {}

  /** Returns by how many rows that meet each condition the table grew. */
  public static List<Long> fill(
      EngineSession link, String written, List<Sql> names, Supplier<Sql> query, List<Sql> counted) {
    TableName name = ColumnNames.toCreate(link.session(), written);
    Sql table = link.dialect().table(name);
    boolean created = false;
    link.writer().requireNameFits("--into", name.name());
    link.writer().begin();
    try {
      Sql rows = query.get();
      if (link.describe(name).isEmpty()) {
        link.session()
            .execute(Sql.of("CREATE TABLE %s AS SELECT * FROM (%s) q WHERE 1 = 0", table, rows));
        created = true;
      }
      List<Long> before = count(link, table, counted);
      link.session().execute(Sql.of("INSERT INTO %s (%s) %s", table, Sql.join(", ", names), rows));
      List<Long> after = count(link, table, counted);
      link.session().commit();
      return IntStream.range(0, counted.size())
          .mapToObj(i -> after.get(i) - before.get(i))
          .toList();
    } catch (FailureException e) {
      link.session().rollback();
      if (created && !e.isRetryable() && link.describe(name).isPresent()) {
        link.session().execute(Sql.of("DROP TABLE %s", table));
      }
      throw e;
    }
  }

  private static List<Long> count(EngineSession link, Sql table, List<Sql> conditions) {
    return link.session()
        .one(
            Sql.of(
                "SELECT %s FROM %s",
                Sql.join(
                    ", ",
                    conditions,
                    condition -> Sql.of("COUNT(CASE WHEN %s THEN 1 END)", condition)),
                table),
            row -> {
              List<Long> counts = new ArrayList<>();
              for (int i = 1; i <= conditions.size(); i++) {
                counts.add(row.getLong(i));
              }
              return counts;
            });
  }
}
