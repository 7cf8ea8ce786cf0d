package io.deltamark.extract.internal.source;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.ListSlices;
import io.deltamark.core.internal.sql.Sql;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Asks many "is there any row?" questions in few round trips. */
public final class ExistenceProbes {
  private static final int PER_QUERY = 100;

  private ExistenceProbes() {}

  /** Returns the queries that find at least one row. */
  public static Set<Sql> nonEmpty(Session session, QuerySyntax syntax, Collection<Sql> queries) {
    List<Sql> distinct = queries.stream().distinct().toList();
    Set<Sql> found = new HashSet<>();
    for (List<Sql> some : ListSlices.of(distinct, PER_QUERY)) {
      Sql answers =
          Sql.join(",\n", some, query -> Sql.of("CASE WHEN EXISTS (%s) THEN 1 ELSE 0 END", query));
      session.forEach(
          Sql.of("SELECT %s%s", answers, syntax.dummyFromClause()),
          row -> {
            for (int i = 0; i < some.size(); i++) {
              if (row.getInt(i + 1) == 1) {
                found.add(some.get(i));
              }
            }
          });
    }
    return found;
  }
}
