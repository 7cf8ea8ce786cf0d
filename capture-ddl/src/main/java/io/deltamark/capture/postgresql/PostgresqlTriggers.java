package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Chooses and writes one table's triggers and their functions. */
final class PostgresqlTriggers {
  private static final String UNSTAMPED = "NEW.dm_txid IS DISTINCT FROM pg_catalog.txid_current()";
  private static final String ROW_DIFFERS = "OLD.* OPERATOR(pg_catalog.*<>) NEW.*";

  private final InstallContext site;
  private final TableToCapture subject;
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

  PostgresqlTriggers(InstallContext site, TableToCapture subject, PostgresqlTableFacts facts) {
    this.site = site;
    this.subject = subject;
    this.facts = facts;
    this.keyLog = new PostgresqlKeyLog(site, subject, facts);
    this.templates = new PostgresqlTemplates(site);
    if (subject.mode().logsChangedKeys()) {
      chooseKeyLog();
    } else if (subject.mode().hasTriggers()) {
      chooseStampAndAudit();
    }
  }

  private void chooseStampAndAudit() {
    boolean stampsWriter = subject.mode().readsByWriter();
    if (subject.stampsTime()) {
      // The column defaults stamp most inserts; this is for COPY and ORMs that bring their own
      // values.
      Sql ownValue =
          Sql.of(
              stampsWriter
                  ? UNSTAMPED
                  : "NEW.dm_modified_at IS DISTINCT FROM pg_catalog.statement_timestamp()");
      triggers.add(
          new Trigger(
              "stamp_insert", "BEFORE INSERT", eachRow(ownValue), Routine.STAMP, Firing.ALWAYS));
      triggers.add(
          new Trigger(
              "stamp_update", "BEFORE UPDATE", eachRow(Sql.EMPTY), Routine.STAMP, Firing.ALWAYS));
    }
    // After all BEFORE triggers, since a later one can move the key or change a row that we
    // skipped.
    Sql missed = keyLog.keyChanged();
    if (stampsWriter) {
      missed =
          Sql.of(
              "%s OR %s",
              missed,
              Sql.of(
                  subject.options().skipsUnchanged()
                      ? "(" + UNSTAMPED + " AND " + ROW_DIFFERS + ")"
                      : UNSTAMPED));
    }
    triggers.add(new Trigger("guard", "AFTER UPDATE", eachRow(missed), Routine.ROW, Firing.ALWAYS));
    if (perStatement()) {
      addPerStatement("DELETE", "OLD");
    }
    triggers.add(
        new Trigger("delete_row", "AFTER DELETE", eachRow(Sql.EMPTY), Routine.ROW, rowFiring()));
  }

  private void chooseKeyLog() {
    boolean skips = subject.options().skipsUnchanged();
    if (perStatement()) {
      addPerStatement("INSERT", "NEW");
      addPerStatement("DELETE", "OLD");
      if (!skips) {
        addPerStatement("UPDATE", "NEW");
        triggers.add(
            new Trigger(
                "guard", "AFTER UPDATE", eachRow(keyLog.keyChanged()), Routine.ROW, Firing.ORIGIN));
      }
    }
    triggers.add(
        new Trigger(
            "row",
            "AFTER INSERT OR DELETE" + (skips ? "" : " OR UPDATE"),
            eachRow(Sql.EMPTY),
            Routine.ROW,
            rowFiring()));
    if (skips) {
      triggers.add(
          new Trigger(
              "update_row",
              "AFTER UPDATE",
              eachRow(Sql.of(ROW_DIFFERS)),
              Routine.ROW,
              Firing.ALWAYS));
    }
  }

  private boolean perStatement() {
    return keyLog.storesArrays() && !facts.needsRowTriggers();
  }

  // Logical replication fires no statement trigger, so replica sessions always get row triggers.
  private Firing rowFiring() {
    return perStatement() ? Firing.REPLICA : Firing.ALWAYS;
  }

  private void addPerStatement(String event, String rows) {
    Sql level = Sql.of("REFERENCING " + rows + " TABLE AS changed FOR EACH STATEMENT");
    triggers.add(
        new Trigger(
            event.toLowerCase(Locale.ROOT), "AFTER " + event, level, Routine.SET, Firing.ORIGIN));
  }

  private static Sql eachRow(Sql condition) {
    return condition.isEmpty()
        ? Sql.of("FOR EACH ROW")
        : Sql.of("FOR EACH ROW\n  WHEN (%s)", condition);
  }

  List<CaptureObject> objects() {
    return Stream.concat(
            triggers.stream()
                .map(
                    t ->
                        new CaptureObject(
                            CaptureObject.Kind.TRIGGER, subject.table().name(), name(t))),
            routines().stream()
                .map(r -> new CaptureObject(CaptureObject.Kind.ROUTINE, null, name(r))))
        .toList();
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
        .load(routine.template, subject)
        .with(keyLog.placeholders())
        .with("function", site.ownObject(name(routine)))
        .with("skip_unchanged", skipUnchanged())
        .with(
            "stamp_writer",
            Sql.of(
                subject.mode().readsByWriter() ? "NEW.dm_txid := pg_catalog.txid_current();" : ""))
        .render();
  }

  private Sql skipUnchanged() {
    if (!subject.options().skipsUnchanged()) {
      return Sql.EMPTY;
    }
    return templates
        .load(facts.generatedColumns().isEmpty() ? "skip-unchanged" : "skip-unchanged-generated")
        .with("generated", templates.textArray(facts.generatedColumns()))
        .render();
  }

  private Sql create(Trigger trigger) {
    Sql name = site.dialect().identifier(name(trigger));
    Sql table = site.table(subject.table().name());
    return templates
        .load("trigger", subject)
        .with("trigger", name)
        .with("event", Sql.of(trigger.event()))
        .with("level", trigger.level())
        .with("function", site.ownObject(name(trigger.routine())))
        .with(
            "enable",
            trigger.firing() == Firing.ORIGIN
                ? Sql.EMPTY
                : Sql.of(
                    "\nALTER TABLE %s ENABLE " + trigger.firing() + " TRIGGER %s;", table, name))
        .render();
  }

  // Triggers fire in name order, and ours should see what the application's have done.
  private String name(Trigger trigger) {
    return "zz_" + subject.captureName() + "_" + trigger.role();
  }

  private String name(Routine routine) {
    return subject.captureName() + "_" + routine.name().toLowerCase(Locale.ROOT);
  }
}
