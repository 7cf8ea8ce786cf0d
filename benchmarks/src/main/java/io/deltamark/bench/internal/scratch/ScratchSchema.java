package io.deltamark.bench.internal.scratch;

import io.deltamark.bench.Variant;
import io.deltamark.capture.Installer;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.Column;
import io.deltamark.core.Database;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.text.Printable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The schema for one run's tables. It is emptied before and after, and locked in between. */
public final class ScratchSchema implements AutoCloseable {
  /** What the names of all scratch objects start with. */
  public static final String PREFIX = "dm_bench_";

  private final Session session;
  private final Session guard;
  private final BenchDialect sql;
  private final String schema;
  private final Predicate<TableName> isScratch;
  private final boolean ownServer;
  private final Thread shutdownHook = new Thread(this::abortAndRelease, "deltamark-bench-cleanup");
  private boolean released;

  private ScratchSchema(Session session, Session guard, boolean ownServer) {
    this.session = session;
    this.guard = guard;
    this.sql = BenchDialect.of(session);
    this.schema = sql.scratchSchema(session);
    this.isScratch = sql.scratchTables(session);
    this.ownServer = ownServer;
  }

  /** Locks other benchmarks out, removes what a killed one left, and makes the schema. */
  public static ScratchSchema claim(Session session, boolean ownServer, Consumer<String> progress) {
    ScratchSchema scratch = lock(session, ownServer);
    try {
      scratch.removeLeftovers(progress);
      scratch.sql.actAsApplication(session);
      scratch.sql.createScratch(session);
    } catch (RuntimeException e) {
      scratch.unlock();
      throw e;
    }
    if (!ownServer) {
      Runtime.getRuntime().addShutdownHook(scratch.shutdownHook);
    }
    return scratch;
  }

  /** Removes what a killed run left. */
  public static void removeAbandonedRun(Session session, Consumer<String> progress) {
    ScratchSchema scratch = lock(session, false);
    try {
      scratch.removeLeftovers(progress);
    } finally {
      scratch.unlock();
    }
  }

  private static ScratchSchema lock(Session session, boolean ownServer) {
    Session guard = session.openAnother();
    try {
      if (!BenchDialect.of(guard).tryLock(guard)) {
        throw new RefusedException(
            "bench", "another benchmark is running on this database", "Wait for it to end");
      }
      return new ScratchSchema(session, guard, ownServer);
    } catch (RuntimeException e) {
      guard.close();
      throw e;
    }
  }

  private void removeLeftovers(Consumer<String> progress) {
    List<TableName> tables =
        session.dictionary().tables().stream()
            .map(Dictionary.ListedTable::name)
            .filter(table -> table.schema().equals(schema))
            .toList();
    for (Capture capture : new Registry(session, schema).captures()) {
      if (!isScratch.test(capture.table())) {
        throw schemaInUse("holds the capture of " + capture.table());
      }
    }
    if (schema.equals(BenchDialect.OWN_SCHEMA)) {
      for (TableName table : tables) {
        if (!isScratch.test(table) && !ReservedNames.isReservedTable(table)) {
          throw schemaInUse("holds table " + table + ", which is not the benchmark's");
        }
      }
    }
    if (tables.stream().filter(isScratch).anyMatch(t -> !t.equals(table("lock")))) {
      progress.accept("Removing what an earlier run left in " + Printable.escape(schema));
    }
    sql.dropScratch(session);
  }

  private RefusedException schemaInUse(String problem) {
    return new RefusedException(
        schema,
        "the schema for scratch tables " + problem,
        schema.equals(BenchDialect.OWN_SCHEMA)
            ? "Move that to another schema"
            : "Run the benchmark as a user with no captures of its own");
  }

  /** The names of a table's columns, without those that capture has added. */
  public static List<String> applicationColumns(Table table) {
    return table.columns().stream()
        .map(Column::name)
        .filter(name -> !ReservedNames.isReservedColumn(name))
        .toList();
  }

  public Session session() {
    return session;
  }

  public BenchDialect benchDialect() {
    return sql;
  }

  public SqlTemplate template(String name) {
    return sql.template(name);
  }

  /** Puts a scratch table under capture with the real installer. */
  public void install(TableName table, CaptureOptions options) {
    CaptureRules rules = CaptureRules.none().and(TableSelector.of(List.of(table)), options);
    Installer.of(database()).install(rules);
  }

  public void run(SqlTemplate script) {
    BenchDialect.runScript(session, script);
  }

  /** Runs a query for one number. */
  public long count(Sql query) {
    return session.one(query, row -> row.getLong(1));
  }

  public long countRows(TableName table) {
    return count(Sql.of("SELECT COUNT(*) FROM %s", quote(table)));
  }

  /** Starts counting the bytes written to the transaction log, if they can be read. */
  public Supplier<Optional<Long>> countLogBytes() {
    Optional<Long> before = sql.logPosition(session);
    return () -> before.flatMap(start -> sql.logPosition(session).map(now -> now - start));
  }

  /** The database, with a registry apart from that of any real capture. */
  public Database database() {
    return session.database().withHomeSchema(session.dialect().identifier(schema).text());
  }

  /** The name of a scratch table. */
  public TableName table(String role) {
    return new TableName(schema, session.dialect().foldCase(PREFIX + role));
  }

  /** The name of a variant's own table. It uses a number, as some databases allow only 30 bytes. */
  public TableName table(String role, Variant variant) {
    return table(role + "_" + Arrays.asList(Variant.values()).indexOf(variant));
  }

  /** The name of an object that belongs to a scratch table. */
  public TableName companionOf(TableName table, String suffix) {
    return new TableName(schema, table.name() + session.dialect().foldCase("_" + suffix));
  }

  public Sql quote(TableName table) {
    return session.dialect().table(table);
  }

  /** Keeps background maintenance, such as autovacuum, off a table while it is measured. */
  public void disableAutoMaintenance(TableName table) {
    run(template("disable-auto-maintenance").with("table", quote(table)));
  }

  /** Finishes what earlier writes to the table left for the next statement to do. */
  public void finishDeferredWork(TableName table) {
    run(template("finish-deferred-work").with("table", quote(table)));
  }

  public void truncate(TableName table) {
    session.execute(Sql.of("TRUNCATE TABLE %s", quote(table)));
  }

  /** Flushes the server's pending writes, but only on a server of the benchmark's own. */
  public void quiesceServer() {
    if (ownServer) {
      run(template("quiesce-server"));
    }
  }

  @Override
  public void close() {
    session.rollback();
    release();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The hook has run or is running, and finds nothing left to do.
    }
  }

  private void abortAndRelease() {
    session.abort();
    release();
  }

  private synchronized void release() {
    if (released) {
      return;
    }
    released = true;
    try (Session fresh = session.openAnother()) {
      sql.dropScratch(fresh);
    } finally {
      unlock();
    }
  }

  private void unlock() {
    try (guard) {
      sql.unlock(guard);
    }
  }
}
