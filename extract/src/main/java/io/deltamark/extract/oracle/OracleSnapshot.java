package io.deltamark.extract.oracle;

import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.internal.TableShape;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.sealed.SealedSource;
import io.deltamark.extract.internal.source.ExistenceProbes;
import io.deltamark.extract.internal.source.QuerySyntax;
import io.deltamark.extract.internal.source.SourceSnapshot;
import io.deltamark.extract.internal.source.YieldedToDdlException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A read-only transaction. It takes no lock, so DDL never waits for it; instead the object ids are
 * compared before it, inside it and after it.
 */
final class OracleSnapshot implements SealedSource.ReadTransaction {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Session session;
  private final List<Capture> captures;
  private final OracleTableShapes ids;
  private final OracleQuerySyntax syntax;
  private final String source;
  private final Instant time;
  private final Instant heldBackTime;

  private OracleSnapshot(
      Session session,
      List<Capture> captures,
      OracleTableShapes ids,
      String source,
      Instant time,
      Instant heldBackTime) {
    this.session = session;
    this.captures = captures;
    this.ids = ids;
    this.syntax = new OracleQuerySyntax(session.dialect(), ids.partitionClauses(session.dialect()));
    this.source = source;
    this.time = time;
    this.heldBackTime = heldBackTime;
  }

  static OracleSnapshot begin(
      Session session, List<Capture> captures, String source, Instant time, Instant heldBackTime) {
    Backoff backoff = new Backoff(Duration.ofMillis(20), Duration.ofMillis(200), PATIENCE);
    do {
      OracleSnapshot view =
          new OracleSnapshot(
              session,
              captures,
              new OracleTableShapes(session, captures),
              source,
              time,
              heldBackTime);
      boolean open = false;
      try {
        open = !view.ids.alteredThisSecond() && view.open();
      } finally {
        if (!open) {
          view.close();
        }
      }
      if (open) {
        return view;
      }
    } while (backoff.pause());
    throw new YieldedToDdlException(null);
  }

  private boolean open() {
    session.begin();
    // Connection.setReadOnly starts no snapshot.
    session.execute(Sql.of("SET TRANSACTION READ ONLY"));
    // For some seconds after DDL a new snapshot gets ORA-01466. Met here, before any change has
    // been handed out, it is retried.
    ExistenceProbes.nonEmpty(
        session,
        syntax,
        ids.recentlyAltered().stream()
            .map(table -> Sql.of("SELECT 1 FROM %s t", syntax.table(table)))
            .toList());
    return ids.sameAs(new OracleTableShapes(session, captures));
  }

  @Override
  public String sourceId() {
    return source;
  }

  @Override
  public SourceSnapshot.Location location() {
    String[] names = source.split("/", 2);
    return new SourceSnapshot.Location(
        names[0], names[names.length - 1], (table, mark) -> mark.source().equals(source));
  }

  @Override
  public Instant time() {
    return time;
  }

  @Override
  public Instant heldBackTime() {
    return heldBackTime;
  }

  @Override
  public Map<TableName, TableShape> readShapes(List<Capture> involved) {
    return ids.shapes(involved);
  }

  @Override
  public long estimatedRows(TableName table) {
    Sql query =
        Sql.of(
            "SELECT t.num_rows FROM all_tables t WHERE t.owner = %s AND t.table_name = %s",
            Sql.bind(table.schema()), Sql.bind(table.name()));
    return session.first(query, row -> row.getLong(1)).orElse(0L);
  }

  @Override
  public QuerySyntax syntax() {
    return syntax;
  }

  @Override
  public RowCursor read(Sql query, List<Column> columns, boolean indexedLookups) {
    // Statistics from a time when the log was large would choose a scan of the whole table.
    Sql hinted =
        indexedLookups
            ? new Sql(
                query.text().replaceFirst("\\ASELECT", "SELECT /*+ FIRST_ROWS(1) */"),
                query.parameters())
            : query;
    return new OracleRowReader().read(session, hinted, columns);
  }

  @Override
  public void verifyNoDdl() {
    // Inside the transaction the dictionary may still show the snapshot's state.
    close();
    if (!ids.segmentsSurviveIn(new OracleTableShapes(session, captures))) {
      throw new YieldedToDdlException(null);
    }
  }

  @Override
  public void close() {
    session.rollback();
  }
}
