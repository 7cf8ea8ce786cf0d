package io.deltamark.bench.postgresql;

import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.scratch.VariantTriggers;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.function.LongSupplier;

/** PgQ's C trigger, with a queue for each table. */
final class PgqTriggers implements VariantTriggers {
  private final ScratchSchema scratch;
  private final TableName events;

  PgqTriggers(ScratchSchema scratch, TableName table) {
    this.scratch = scratch;
    Session session = scratch.session();
    Sql queue = session.dialect().literal(table.name());
    scratch.run(scratch.template("pgq").with("queue", queue).with("table", scratch.quote(table)));
    Sql eventTable = Sql.of("SELECT pgq.current_event_table(%s)", queue);
    String[] name = session.one(eventTable, row -> row.getString(1)).split("\\.");
    this.events = new TableName(name[0], name[1]);
  }

  /** Whether this user can create queues, after installing the extension if that is allowed. */
  static boolean isUsable(Session session, boolean mayInstall) {
    if (mayInstall
        && isTrue(session, "EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pgq')")) {
      session.execute(Sql.of("CREATE EXTENSION IF NOT EXISTS pgq"));
    }
    return isTrue(session, "EXISTS (SELECT FROM pg_extension WHERE extname = 'pgq')")
        && isTrue(session, "current_setting('is_superuser')::boolean");
  }

  static void dropQueues(Session session) {
    if (isUsable(session, false)) {
      session.execute(
          Sql.of(
              "SELECT pgq.drop_queue(queue_name, true) FROM pgq.queue WHERE starts_with(queue_name, %s)",
              session.dialect().literal(ScratchSchema.PREFIX)));
    }
  }

  private static boolean isTrue(Session session, String condition) {
    return session.one(Sql.of("SELECT " + condition), row -> row.getBoolean(1));
  }

  @Override
  public List<TableName> auditTables() {
    return List.of(events);
  }

  @Override
  public LongSupplier startCounting(DmlOperation operation) {
    Sql count =
        Sql.of(
            "SELECT count(*) FROM %s WHERE strpos(ev_type, %s) > 0",
            scratch.quote(events), Sql.bind(operation.name()));
    return VariantTriggers.countGrowth(() -> scratch.count(count));
  }
}
