package io.deltamark.extract.mysql;

import io.deltamark.core.Column;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.InstallerCatalog;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.core.mysql.TableStorage;
import io.deltamark.extract.internal.TableShape;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.sealed.SealedSource;
import io.deltamark.extract.internal.source.DdlWaitMonitor;
import io.deltamark.extract.internal.source.QuerySyntax;
import io.deltamark.extract.internal.source.SourceSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One REPEATABLE READ transaction, whose tables were locked against DDL before its snapshot. */
final class MysqlSnapshot implements SealedSource.ReadTransaction {

  private static final int ATTEMPTS = 60;

  private final Session session;
  private final MysqlSessionSettings settings;
  private final MetadataLocks locks;
  private final InstallerCatalog catalog;
  private final MysqlTableShapes shapes;
  private final String server;
  private final String home;
  private final long started = System.nanoTime();
  private final Instant time;
  private final Instant heldBackTime;
  private @Nullable DdlWaitMonitor watch;
  private boolean probesIndex;
  private boolean closed;

  private MysqlSnapshot(
      Session session, String home, MetadataLocks locks, Instant time, Instant heldBackTime) {

    this.session = session;
    this.home = home;
    this.locks = locks;
    this.time = time;
    this.heldBackTime = heldBackTime;
    this.catalog = new InstallerCatalog(session, home);
    this.shapes = new MysqlTableShapes(session, catalog);
    this.server =
        session.one(
            Sql.of(
                MysqlDialect.isMariadb(session.dialect())
                    ? "SELECT @@server_id"
                    : "SELECT @@server_uuid"),
            row -> row.getString(1));
    this.settings =
        MysqlSessionSettings.forExactValues(
            session, Map.of("optimizer_switch", "@@optimizer_switch"));
  }

  static MysqlSnapshot begin(
      Session session, String home, List<Capture> captures, Instant time, Instant heldBackTime) {
    List<TableName> tables = new ArrayList<>(captures.stream().map(Capture::table).toList());
    captures.stream()
        .filter(Capture::hasKeyLog)
        .forEach(capture -> tables.add(capture.keyLog(session.dialect())));
    MysqlSnapshot snapshot =
        new MysqlSnapshot(session, home, new MetadataLocks(tables), time, heldBackTime);
    try {
      snapshot.lock(captures);
      return snapshot;
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  private void lock(List<Capture> captures) {
    List<TableName> followed =
        captures.stream()
            .filter(capture -> !capture.mode().readsWholeTable())
            .map(Capture::table)
            .toList();
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      MysqlSealedSource.begin(session, "REPEATABLE READ", "READ ONLY");
      locks.take(session);
      Map<TableName, TableStorage> storage = shapes.readStorage(captures);
      Optional<Duration> rest =
          MysqlDialect.isMariadb(session.dialect())
              ? AlterTimeGuard.timeToWait(
                  followed.stream().map(storage::get).filter(Objects::nonNull).toList(),
                  time.plusNanos(System.nanoTime() - started))
              : Optional.empty();
      if (rest.isEmpty()) {
        return;
      }
      session.rollback();
      if (!Backoff.sleep(rest.get().plusMillis(1))) {
        break;
      }
    }
    throw FailureException.passing(
        "pull",
        "its tables are being altered all the time",
        "Try again when the migration has ended",
        null);
  }

  @Override
  public String sourceId() {
    return TableShape.hash(server);
  }

  @Override
  public String sourceId(Capture capture) {
    return capture.name().isEmpty()
        ? sourceId()
        : TableShape.hash(server, catalog.procedureCreatedAt());
  }

  // MariaDB's servers all have the same id unless they replicate, and a mark holds only a hash of
  // it.
  @Override
  public SourceSnapshot.Location location() {
    return new SourceSnapshot.Location(
        session.serverSession().orElseThrow().server(),
        home,
        (table, mark) -> table.schema().equals(home) || mark.source().equals(sourceId()));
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
  public Map<TableName, TableShape> readShapes(List<Capture> captures) {
    return shapes.read(captures);
  }

  @Override
  public long estimatedRows(TableName table) {
    return shapes.estimatedRows(table);
  }

  @Override
  public QuerySyntax syntax() {
    return new MysqlQuerySyntax(session.dialect());
  }

  @Override
  public void beforeReads() {
    watch =
        new DdlWaitMonitor(
            session, locks::areContended, session.serverSession().orElseThrow()::terminate);
  }

  @Override
  public RowCursor read(Sql query, List<Column> columns, boolean indexedLookups) {
    plan(indexedLookups);
    return new MysqlRowReader().read(session, query, columns);
  }

  @Override
  public DeltamarkException translateFailure(FailureException failure) {
    return watch == null ? failure : watch.translateFailure(failure);
  }

  /** Left to itself, the server may answer NOT EXISTS by reading every key of the table first. */
  private void plan(boolean indexedLookups) {
    if (indexedLookups != probesIndex) {
      String state = indexedLookups ? "off" : "on";
      String flags =
          MysqlDialect.isMariadb(session.dialect())
              ? "exists_to_in=X,subquery_cache=X"
              : "semijoin=X,materialization=X";
      session.execute(Sql.of("SET optimizer_switch = '" + flags.replace("X", state) + "'"));
      probesIndex = indexedLookups;
    }
  }

  @Override
  public void verifyNoDdl() {
    if (watch != null) {
      watch.stop();
      watch.requireNotEnded();
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      if (watch != null) {
        watch.stop();
      }
      session.rollback();
      settings.close();
    }
  }
}
