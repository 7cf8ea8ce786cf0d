package io.deltamark.bench.internal.scratch;

import io.deltamark.bench.Variant;
import io.deltamark.core.Database;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.text.Printable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The place for one run's tables. It is emptied before and after, and holds one run at a time. */
public final class ScratchSchema implements AutoCloseable {
  /** What the names of all scratch objects start with. */
  public static final String PREFIX = "dm_bench_";

  private final Session session;
  private final Session guard;
  private final BenchDialect sql;
  private final String schema;
  private final boolean ownServer;
  private final Thread onInterrupt = new Thread(this::abandon, "deltamark-bench-cleanup");
  private boolean released;

  private ScratchSchema(Session session, Session guard, boolean ownServer) {
    this.session = session;
    this.guard = guard;
    this.sql = BenchDialect.of(session);
    this.schema = sql.scratchSchema(session);
    this.ownServer = ownServer;
  }

  /** Locks other benchmarks out, removes what a killed one left, and makes the schema. */
  public static ScratchSchema claim(Session session, boolean ownServer, Consumer<String> progress) {
    ScratchSchema scratch = emptied(session, ownServer, progress);
    try {
      scratch.sql.actAsApplication(session);
      scratch.sql.createScratch(session);
    } catch (RuntimeException e) {
      scratch.unlock();
      throw e;
    }
    if (!ownServer) {
      Runtime.getRuntime().addShutdownHook(scratch.onInterrupt);
    }
    return scratch;
  }

  /** Removes what a killed run left. */
  public static void removeAbandonedRun(Session session, Consumer<String> progress) {
    emptied(session, false, progress).unlock();
  }

  private static ScratchSchema emptied(
      Session session, boolean ownServer, Consumer<String> progress) {
    Session guard = session.openAnother();
    try {
      if (!BenchDialect.of(guard).tryLock(guard)) {
        throw new RefusedException(
            "bench", "another benchmark is running on this database", "Wait for it to end");
      }
    } catch (RuntimeException e) {
      guard.close();
      throw e;
    }
    ScratchSchema scratch = new ScratchSchema(session, guard, ownServer);
    try {
      scratch.removeLeftovers(progress);
      return scratch;
    } catch (RuntimeException e) {
      scratch.unlock();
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
      if (!isScratch(capture.table())) {
        throw occupied("holds the capture of " + capture.table());
      }
    }
    if (schema.equals(BenchDialect.OWN_SCHEMA)) {
      for (TableName table : tables) {
        if (!isScratch(table) && !ReservedNames.isReservedTable(table)) {
          throw occupied("holds table " + table + ", which is not the benchmark's");
        }
      }
    }
    if (tables.stream().filter(this::isScratch).anyMatch(t -> !t.equals(table("lock")))) {
      progress.accept("Removing what an earlier run left in " + Printable.escape(schema));
    }
    sql.dropScratch(session);
  }

  private RefusedException occupied(String problem) {
    return new RefusedException(
        schema,
        "the schema for scratch tables " + problem,
        schema.equals(BenchDialect.OWN_SCHEMA)
            ? "Move that to another schema"
            : "Run the benchmark as a user with no captures of its own");
  }

  private boolean isScratch(TableName table) {
    return table.schema().equals(schema)
        && table.name().startsWith(session.dialect().foldCase(PREFIX));
  }

  public Session session() {
    return session;
  }

  public BenchDialect benchDialect() {
    return sql;
  }

  /** The database, with a registry apart from that of any real capture. */
  public Database database() {
    return session.database().withHomeSchema(session.dialect().identifier(schema).text());
  }

  /** The name of a scratch table. */
  public TableName table(String role) {
    return new TableName(schema, session.dialect().foldCase(PREFIX + role));
  }

  /** The name of a variant's own table; short, for Oracle's 30 bytes. */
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

  /** Keeps the server's own upkeep from running on a new table in the middle of a measurement. */
  public void disableAutoMaintenance(TableName table) {
    SlashSeparatedScript.run(session, sql.template("shield").with("table", quote(table)));
  }

  /** Finishes what earlier writes to the table left for the next statement to do. */
  public void finishDeferredWork(TableName table) {
    SlashSeparatedScript.run(session, sql.template("settle").with("table", quote(table)));
  }

  public void truncate(TableName table) {
    session.execute(Sql.of("TRUNCATE TABLE %s", quote(table)));
  }

  /** Brings the whole server to rest, if nobody else uses it. */
  public void quiesceServer() {
    if (ownServer) {
      SlashSeparatedScript.run(session, sql.template("rest"));
    }
  }

  @Override
  public void close() {
    session.rollback();
    release();
    try {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    } catch (IllegalStateException shuttingDown) {
      // The hook has run or is running, and finds nothing left to do.
    }
  }

  private void abandon() {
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
