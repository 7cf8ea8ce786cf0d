package io.deltamark.bench;

import io.deltamark.bench.internal.scratch.BenchDialect;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialects;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;

/** The reference table: 22 columns like those of Oracle's ALL_OBJECTS, keyed by object_id. */
public final class ObjectsTable {
  /** The columns in order, unquoted, so that each database folds them its own way. */
  public static final List<String> COLUMNS =
      List.of(
          ("object_id owner object_name subobject_name data_object_id object_type created"
                  + " last_ddl_time spec_time status is_temporary is_generated is_secondary"
                  + " namespace edition_name sharing editionable maintained application"
                  + " default_collation duplicated sharded")
              .split(" "));

  private static final int ROWS_PER_STATEMENT = 100_000;

  private final Session session;
  private final BenchDialect sql;
  private final Sql table;

  public ObjectsTable(Session session, TableName name) {
    this.session = session;
    this.sql = Dialects.role(BenchDialect.class, session.dialect());
    this.table = session.dialect().table(name);
  }

  /** Creates the table, empty. */
  public void create() {
    session.execute(sql.template("objects-table").with("table", table).render());
  }

  /** Adds the rows with ids from {@code first} to {@code last}. An id always gives the same row. */
  public void fill(long first, long last) {
    for (long from = first; from <= last; from += ROWS_PER_STATEMENT) {
      session.execute(
          sql.template("objects-rows")
              .with("table", table)
              .with("columns", Sql.join(", ", COLUMNS, Sql::of))
              .with("first", Sql.number(from))
              .with("count", Sql.number(Math.min(ROWS_PER_STATEMENT, last - from + 1)))
              .render());
    }
  }
}
