package io.deltamark.extract.oracle;

import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Backoff;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Session;
import io.deltamark.core.internal.Sql;
import io.deltamark.extract.internal.GaveWayException;
import io.deltamark.extract.internal.Probes;
import io.deltamark.extract.internal.QuerySyntax;
import io.deltamark.extract.internal.RowCursor;
import io.deltamark.extract.internal.Shape;
import io.deltamark.extract.internal.Snapshot;
import io.deltamark.extract.internal.sealed.SealedSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A read-only transaction. It takes no lock, so DDL never waits for it; instead the object ids are
 * compared before it, inside it and after it.
 */
final class OracleSnapshot implements SealedSource.View {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Session session;
  private final List<Capture> captures;
  private final ObjectIds ids;
  private final OracleSyntax syntax;
  private final String source;
  private final Instant time;
  private final Instant heldBackTime;

  private OracleSnapshot(
      Session session,
      List<Capture> captures,
      ObjectIds ids,
      String source,
      Instant time,
      Instant heldBackTime) {
    this.session = session;
    this.captures = captures;
    this.ids = ids;
    this.syntax = new OracleSyntax(session.dialect(), ids.partitionClauses(session.dialect()));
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
              session, captures, new ObjectIds(session, captures), source, time, heldBackTime);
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
    throw new GaveWayException(null);
  }

  private boolean open() {
    session.begin();
    // Connection.setReadOnly starts no snapshot.
    session.execute(Sql.of("SET TRANSACTION READ ONLY"));
    // For some seconds after DDL a new snapshot gets ORA-01466. Met here, before any change has
    // been handed out, it is retried.
    Probes.nonEmpty(
        session,
        syntax,
        ids.freshlyAltered().stream()
            .map(table -> Sql.of("SELECT 1 FROM %s t", syntax.table(table)))
            .toList());
    return ids.sameAs(new ObjectIds(session, captures));
  }

  @Override
  public String source() {
    return source;
  }

  @Override
  public Snapshot.Place place() {
    String[] names = source.split("/", 2);
    return new Snapshot.Place(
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
  public Map<TableName, Shape> shapes(List<Capture> involved) {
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
    return new OracleRows().read(session, hinted, columns);
  }

  @Override
  public void verify() {
    // Inside the transaction the dictionary may still show the snapshot's state.
    close();
    if (!ids.segmentsSurviveIn(new ObjectIds(session, captures))) {
      throw new GaveWayException(null);
    }
  }

  @Override
  public void close() {
    session.rollback();
  }
}
