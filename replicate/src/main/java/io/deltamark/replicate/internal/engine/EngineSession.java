package io.deltamark.replicate.internal.engine;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.Database;
import io.deltamark.core.Row;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Dialects;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.cursor.RowReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session with its database's roles. Closing it closes the session. */
public final class EngineSession implements AutoCloseable {
  private final Session session;
  private final ReplicationEngine engine;
  private final TypeRules types;
  private final DiffReader reads;
  private final RowReader rows;
  private @Nullable MergeWriter writes;

  public EngineSession(Session session) {
    this.session = session;
    this.engine = ReplicationEngine.of(session.dialect());
    this.types = engine.types(session.dialect());
    this.reads = engine.reader(session);
    this.rows = Dialects.role(RowReader.class, session.dialect());
  }

  public static EngineSession open(Database database) {
    return new EngineSession(Session.openLeased(database));
  }

  public Session session() {
    return session;
  }

  public Dialect dialect() {
    return session.dialect();
  }

  public TypeRules types() {
    return types;
  }

  public DiffReader reader() {
    return reads;
  }

  public RowReader rows() {
    return rows;
  }

  /** The first call sets the session up for writing. */
  public MergeWriter writer() {
    if (writes == null) {
      writes = engine.writer(session);
    }
    return writes;
  }

  public Sql name(Column column) {
    return dialect().identifier(column.name());
  }

  /** A column of the table with this alias. */
  public Sql column(String alias, Column column) {
    return Sql.of(alias + ".%s", name(column));
  }

  /** Visits each row of a query, which is valid only during the visit. */
  public void forEach(Sql query, List<Column> columns, Consumer<Row> visitor) {
    try (RowCursor cursor = rows.read(session, query, columns)) {
      while (cursor.next()) {
        visitor.accept(cursor.row());
      }
    }
  }

  /** Whether a query gives any row. */
  public boolean hasRows(Sql query) {
    List<Column> one =
        List.of(new Column("one", ColumnType.of(ColumnType.Kind.INTEGER), "int", false, ""));
    AtomicBoolean found = new AtomicBoolean();
    forEach(
        Sql.of("SELECT 1 FROM (%s) found %s", query, reads.firstRow()),
        one,
        row -> found.set(true));
    return found.get();
  }

  public Optional<Table> describe(TableName table) {
    return Optional.ofNullable(session.dictionary().describe(List.of(table)).get(table));
  }

  @Override
  public void close() {
    session.rollback();
    reads.close();
    if (writes != null) {
      writes.close();
    }
    session.close();
  }
}
