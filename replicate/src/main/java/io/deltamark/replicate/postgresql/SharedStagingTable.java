package io.deltamark.replicate.postgresql;

import io.deltamark.core.Column;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.internal.engine.TypeRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One temporary table that stages the rows of many, since each of its own would take several locks.
 * A part is the rows of one number, in columns that it shares with other parts by their type.
 */
final class SharedStagingTable {
  /** Far below the server's limit, as every row has a bit for each. */
  private static final int MOST_COLUMNS = 400;

  private final Session session;
  private final Sql table;
  private final Map<String, List<Sql>> columnsByType = new HashMap<>();
  private int width;
  private int parts;

  /**
   * One table's place here.
   *
   * @param rows a FROM item with them under their own names
   * @param stored the columns that hold them, in the same order
   */
  record Part(Sql table, int number, Sql rows, List<Sql> stored) {
    /** Has the next COPY into the table add to this part. */
    void choose(Session session) {
      session.execute(Sql.of("SET LOCAL deltamark.part = %s", Sql.number(number)));
    }
  }

  SharedStagingTable(Session session, Sql table) {
    this.session = session;
    this.table = table;
    session.execute(
        Sql.of(
            "CREATE TEMPORARY TABLE %s (part int DEFAULT pg_catalog.current_setting('deltamark.part')::int) ON COMMIT DROP; CREATE INDEX ON %s (part)",
            table, table));
  }

  boolean hasRoomFor(List<Column> columns) {
    return width == 0 || width + columns.size() <= MOST_COLUMNS;
  }

  Part add(List<Column> columns, TypeRules types) {
    Map<String, Integer> used = new HashMap<>();
    List<Sql> stored = new ArrayList<>();
    List<Sql> additions = new ArrayList<>();
    for (Column column : columns) {
      String type = types.stagingType(column);
      List<Sql> ofType = columnsByType.computeIfAbsent(type, first -> new ArrayList<>());
      int index = used.merge(type, 1, Integer::sum) - 1;
      if (index == ofType.size()) {
        ofType.add(Sql.of("c" + ++width));
        additions.add(Sql.of("ADD %s %s", ofType.get(index), Sql.of(type)));
      }
      stored.add(ofType.get(index));
    }
    if (!additions.isEmpty()) {
      session.execute(Sql.of("ALTER TABLE %s %s", table, Sql.join(", ", additions)));
    }
    Sql names =
        Sql.join(
            ", ",
            columns.size(),
            i ->
                Sql.of(
                    "%s AS %s",
                    stored.get(i), session.dialect().identifier(columns.get(i).name())));
    parts++;
    return new Part(
        table,
        parts,
        Sql.of("(SELECT %s FROM %s WHERE part = %s)", names, table, Sql.number(parts)),
        stored);
  }
}
