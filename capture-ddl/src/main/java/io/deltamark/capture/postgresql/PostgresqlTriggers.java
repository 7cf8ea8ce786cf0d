package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Chooses and writes one table's triggers and their functions. */
final class PostgresqlTriggers {
  private static final String UNSTAMPED = "NEW.dm_txid IS DISTINCT FROM pg_catalog.txid_current()";
  private static final Sql STAMP_WRITER = Sql.of("NEW.dm_txid := pg_catalog.txid_current();");
  private static final String ROW_DIFFERS = "OLD.* OPERATOR(pg_catalog.*<>) NEW.*";

  private final InstallContext context;
  private final TableToCapture toCapture;
  private final PostgresqlTableFacts facts;
  private final PostgresqlKeyLog keyLog;
  private final PostgresqlTemplates templates;
  private final List<Trigger> triggers = new ArrayList<>();

  /** A trigger function, named for its template. */
  private enum Routine {
    STAMP("stamp"),
    ROW("log-row"),
    SET("log-statement");

    private final String template;

    Routine(String template) {
      this.template = template;
    }
  }

  /** The values of session_replication_role under which a trigger fires. */
  private enum Firing {
    ORIGIN,
    REPLICA,
    ALWAYS
  }

  private record Trigger(String role, String event, Sql level, Routine routine, Firing firing) {}

  PostgresqlTriggers(InstallContext context, TableToCapture toCapture, PostgresqlTableFacts facts) {
    this.context = context;
    this.toCapture = toCapture;
    this.facts = facts;
    this.keyLog = new PostgresqlKeyLog(context, toCapture, facts);
    this.templates = new PostgresqlTemplates(context).forCapture(toCapture);
    chooseTriggers();
  }

  /** The one place that decides which triggers a mode has on PostgreSQL. */
  private void chooseTriggers() {
    if (toCapture.stampsTime()) {
      addStamp();
    }
    switch (toCapture.mode().loggedKeys()) {
      case NONE -> {}
      case DELETED -> addLogOfDeletedKeys();
      case CHANGED -> addLogOfChangedKeys();
    }
  }

  private void addStamp() {
    // The column defaults stamp most inserts. The insert trigger is for COPY and for ORMs, which
    // supply values of their own.
    Sql ownValue =
        Sql.of(
            toCapture.mode().readsByWriter()
                ? UNSTAMPED
                : "NEW.dm_modified_at IS DISTINCT FROM pg_catalog.statement_timestamp()");
    add("stamp_insert", "BEFORE INSERT", eachRow(ownValue), Routine.STAMP, Firing.ALWAYS);
    add("stamp_update", "BEFORE UPDATE", eachRow(Sql.EMPTY), Routine.STAMP, Firing.ALWAYS);
  }

  private void addLogOfDeletedKeys() {
    // The guard is an AFTER trigger, because one of the application's BEFORE triggers can fire
    // after
    // the stamp, and change the key or a row that the stamp skipped.
    Sql missed = keyLog.keyChanged();
    if (toCapture.mode().readsByWriter()) {
      boolean skips = toCapture.options().skipsUnchanged();
      String unstamped = skips ? "(" + UNSTAMPED + " AND " + ROW_DIFFERS + ")" : UNSTAMPED;
      missed = Sql.of("%s OR " + unstamped, missed);
    }
    add("guard", "AFTER UPDATE", eachRow(missed), Routine.ROW, Firing.ALWAYS);
    if (usesStatementTriggers()) {
      addPerStatement("DELETE", "OLD");
    }
    add("delete_row", "AFTER DELETE", eachRow(Sql.EMPTY), Routine.ROW, rowFiring());
  }

  private void addLogOfChangedKeys() {
    boolean skips = toCapture.options().skipsUnchanged();
    if (usesStatementTriggers()) {
      addPerStatement("INSERT", "NEW");
      addPerStatement("DELETE", "OLD");
      if (!skips) {
        addPerStatement("UPDATE", "NEW");
        add("guard", "AFTER UPDATE", eachRow(keyLog.keyChanged()), Routine.ROW, Firing.ORIGIN);
      }
    }
    String events = "AFTER INSERT OR DELETE" + (skips ? "" : " OR UPDATE");
    add("row", events, eachRow(Sql.EMPTY), Routine.ROW, rowFiring());
    if (skips) {
      add("update_row", "AFTER UPDATE", eachRow(Sql.of(ROW_DIFFERS)), Routine.ROW, Firing.ALWAYS);
    }
  }

  private void add(String role, String event, Sql level, Routine routine, Firing firing) {
    triggers.add(new Trigger(role, event, level, routine, firing));
  }

  private boolean usesStatementTriggers() {
    return keyLog.storesArrays() && !facts.needsRowTriggers();
  }

  // Logical replication fires no statement trigger, so replica sessions always get row triggers.
  private Firing rowFiring() {
    return usesStatementTriggers() ? Firing.REPLICA : Firing.ALWAYS;
  }

  private void addPerStatement(String event, String rows) {
    Sql level = Sql.of("REFERENCING " + rows + " TABLE AS changed FOR EACH STATEMENT");
    add(event.toLowerCase(Locale.ROOT), "AFTER " + event, level, Routine.SET, Firing.ORIGIN);
  }

  private static Sql eachRow(Sql condition) {
    return condition.isEmpty()
        ? Sql.of("FOR EACH ROW")
        : Sql.of("FOR EACH ROW\n  WHEN (%s)", condition);
  }

  List<CaptureObject> objects() {
    List<CaptureObject> objects = new ArrayList<>();
    triggers.forEach(t -> objects.add(toCapture.object(CaptureObject.Kind.TRIGGER, name(t))));
    routines()
        .forEach(r -> objects.add(new CaptureObject(CaptureObject.Kind.ROUTINE, null, name(r))));
    return objects;
  }

  Sql createFunctions() {
    return Sql.join("\n\n", routines(), this::create);
  }

  Sql createTriggers() {
    return Sql.join("\n\n", triggers, this::create);
  }

  private List<Routine> routines() {
    return triggers.stream().map(Trigger::routine).distinct().sorted().toList();
  }

  private Sql create(Routine routine) {
    return templates
        .with(keyLog.placeholders())
        .with("function", context.ownObject(name(routine)))
        .with("skip_unchanged", skipUnchanged())
        .with("stamp_writer", toCapture.mode().readsByWriter() ? STAMP_WRITER : Sql.EMPTY)
        .sql(routine.template);
  }

  private Sql skipUnchanged() {
    if (!toCapture.options().skipsUnchanged()) {
      return Sql.EMPTY;
    }
    return templates
        .with("generated", templates.textArray(facts.generatedColumns()))
        .sql(facts.generatedColumns().isEmpty() ? "skip-unchanged" : "skip-unchanged-generated");
  }

  private Sql create(Trigger trigger) {
    Sql name = context.dialect().identifier(name(trigger));
    Sql table = context.table(toCapture.tableName());
    Sql enable =
        Sql.of("\nALTER TABLE %s ENABLE " + trigger.firing() + " TRIGGER %s;", table, name);
    return templates
        .with("trigger", name)
        .with("event", Sql.of(trigger.event()))
        .with("level", trigger.level())
        .with("function", context.ownObject(name(trigger.routine())))
        .with("enable", trigger.firing() == Firing.ORIGIN ? Sql.EMPTY : enable)
        .sql("trigger");
  }

  // Triggers fire in name order. Ours sort last, so they see the application's changes to the row.
  private String name(Trigger trigger) {
    return "zz_" + toCapture.captureName() + "_" + trigger.role();
  }

  private String name(Routine routine) {
    return toCapture.captureName() + "_" + routine.name().toLowerCase(Locale.ROOT);
  }
}
