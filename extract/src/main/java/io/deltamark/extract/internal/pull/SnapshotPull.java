package io.deltamark.extract.internal.pull;

import static java.util.Objects.requireNonNullElse;

import io.deltamark.core.DeltamarkException;
import io.deltamark.core.FailureException;
import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.errors.TableErrors;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.RowBuffer;
import io.deltamark.extract.Change;
import io.deltamark.extract.Pull;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.reading.ChangeQuery;
import io.deltamark.extract.internal.source.SourceSnapshot;
import io.deltamark.extract.internal.source.YieldedToDdlException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a planned pull's queries one after another, inside its snapshot. */
public final class SnapshotPull implements Pull {
  private final PullContext context;
  private final SourceSnapshot snapshot;
  private final List<PulledTable> tables;
  private final Iterator<ChangeQuery> queries;
  private final Function<String, Watermark> watermarkAt;

  private final Set<TableName> unrepeatable = new HashSet<>();
  private @Nullable TableName currentTable;
  private @Nullable RowCursor cursor;
  private @Nullable RowChangeView change;
  private @Nullable Watermark watermark;
  private boolean complete;
  private boolean closed;

  public SnapshotPull(
      PullContext context,
      List<PulledTable> tables,
      List<ChangeQuery> queries,
      Function<String, Watermark> watermarkAt) {
    this.context = context;
    this.snapshot = context.snapshot();
    this.tables = tables;

    this.queries = queries.iterator();
    this.watermarkAt = watermarkAt;
  }

  @Override
  public List<PulledTable> tables() {
    return tables;
  }

  @Override
  public List<Finding> warnings() {
    return context.tables().stream().flatMap(table -> table.warnings().stream()).toList();
  }

  @Override
  public boolean next() {
    if (closed && !complete) {
      throw new IllegalStateException("the pull is closed, or has failed");
    }
    try {
      return (cursor != null && cursor.next()) || startNextQuery();
    } catch (RuntimeException e) {
      // A failed pull must close, or a later call would skip rows and still return a watermark.
      RuntimeException failure = translateFailure(e);
      close();
      throw failure;
    } catch (OutOfMemoryError e) {
      close();
      throw TableErrors.outOfMemory(currentTable(), e);
    }
  }

  private RuntimeException translateFailure(RuntimeException error) {
    if (!(error instanceof FailureException failure)) {
      return error;
    }
    DeltamarkException explained = snapshot.translateFailure(failure);
    if (!(explained instanceof FailureException) || currentTable == null) {
      return explained;
    }
    return session().errorKind(failure) == Dialect.ErrorKind.CONTENTION
        ? new YieldedToDdlException(failure)
        : TableErrors.whileReading(currentTable, failure);
  }

  /** The table that is being read, or was read last, for use in a message. */
  public Object currentTable() {
    return requireNonNullElse(currentTable, "pull");
  }

  private boolean startNextQuery() {
    closeCursor();
    while (queries.hasNext()) {
      ChangeQuery next = queries.next();
      currentTable = next.table().name();
      if (next.beyondLog()) {
        unrepeatable.add(next.table().name());
      }
      Sql query = next.query();
      if (query == null) {
        change = new RowChangeView(next, new RowBuffer(List.of()));
        return true;
      }
      snapshot.beforeQuery(Set.of(currentTable));
      cursor = snapshot.read(query, next.columns(), next.indexedLookups());
      if (cursor.next()) {
        change = new RowChangeView(next, cursor.row());
        return true;
      }
      closeCursor();
    }
    change = null;
    complete = true;
    return false;
  }

  @Override
  public Change change() {
    if (change == null) {
      throw new IllegalStateException("there is no current change; call next() first");
    }
    return change;
  }

  @Override
  public Watermark watermark() {
    if (watermark == null) {
      if (!complete || closed) {
        throw new IllegalStateException(
            "a pull has a watermark only once it is read to its end, and before it is closed");
      }
      try {
        watermark = watermarkAt.apply(snapshot.finish());
      } catch (FailureException e) {
        throw snapshot.translateFailure(e);
      } finally {
        close();
      }
    }
    return watermark;
  }

  /** The snapshot's session, for queries between the last change and the watermark. */
  public Session session() {
    return context.session();
  }

  /** See {@link SourceSnapshot#translateFailure}. */
  public DeltamarkException translateFailure(FailureException failure) {
    return snapshot.translateFailure(failure);
  }

  /** A FROM item with the rows that a reset of one of its tables would send, for the next query. */
  public Sql rowsOf(TableName table) {
    snapshot.beforeQuery(Set.of(table));
    int index = tables.stream().map(PulledTable::name).toList().indexOf(table);
    return context.queries(context.tables().get(index), tables.get(index), false).liveRows();
  }

  /** The tables that have sent rows which no stamp or logged key would send again. */
  public Set<TableName> tablesWithUnrepeatableRows() {
    return unrepeatable;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      change = null;
      closeCursor();
      context.close();
    }
  }

  private void closeCursor() {
    if (cursor != null) {
      cursor.close();
      cursor = null;
    }
  }
}
