package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.oracle.OracleTriggerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Chooses and writes one table's triggers: simple row triggers that keep no state. */
final class OracleTriggers {
  private static final String ALL_EVENTS = "INSERT OR UPDATE OR DELETE";

  private final InstallContext site;
  private final Dialect dialect;
  private final TableToCapture subject;
  private final OracleTemplates templates;
  private final List<Trigger> triggers = new ArrayList<>();

  private record Trigger(String role, String timing, String events, Sql body) {}

  OracleTriggers(InstallContext site, TableToCapture subject) {
    this.site = site;
    this.dialect = site.dialect();
    this.subject = subject;
    this.templates = new OracleTemplates(site).of(subject);
    if (subject.stampsTime()) {
      Sql writer =
          Sql.of(
              subject.mode().readsByWriter()
                  ? ":NEW.dm_txid := SYS.DBMS_TRANSACTION.LOCAL_TRANSACTION_ID(TRUE);"
                  : "");
      triggers.add(
          new Trigger(
              "stamp",
              "BEFORE",
              "INSERT OR UPDATE",
              templates.load("stamp").with("stamp_writer", writer).render()));
    }
    if (subject.mode().logsChangedKeys()) {
      triggers.add(new Trigger("log", "AFTER", ALL_EVENTS, logging("log-row")));
    } else if (subject.mode().readsByWriter()) {
      triggers.add(new Trigger("audit", "AFTER", ALL_EVENTS, logging("audit")));
    } else if (subject.mode().hasTriggers()) {
      triggers.add(new Trigger("audit", "AFTER", "UPDATE OR DELETE", logging("audit-deletes")));
    }
  }

  private Sql logging(String template) {
    OracleTemplates keyed = templates.with(new OracleKeyLog(dialect, subject).placeholders());
    return keyed.load(template).with("log_old_key", keyed.sql("log-old-key")).render();
  }

  List<CaptureObject> objects() {
    return triggers.stream()
        .map(t -> new CaptureObject(CaptureObject.Kind.TRIGGER, subject.table().name(), name(t)))
        .toList();
  }

  String hash() {
    return OracleTriggerDefinition.hash(
        triggers.stream()
            .map(
                t ->
                    new OracleTriggerDefinition(
                        name(t), t.timing() + " EACH ROW", t.events(), "", t.body().text()))
            .toList(),
        site.inChangelog(site.home()));
  }

  /** The parts of the block that creates or repairs them, the stamp first. */
  Map<String, Sql> placeholders() {
    return Map.of(
        "trigger_texts",
        Sql.join(
            "\n\n",
            triggers,
            t -> named(t).load("trigger-text").with("create", named(t).sql("trigger")).render()),
        "all_intact",
        Sql.join(
            "\n",
            triggers,
            t -> Sql.of("AND intact(%s, %s)", dialect.literal(name(t)), constant(t))),
        "put_triggers",
        Sql.join("\n", triggers, t -> named(t).sql("put-trigger")));
  }

  private OracleTemplates named(Trigger trigger) {
    return templates.with(
        Map.of(
            "name", dialect.literal(name(trigger)),
            "trigger", site.table(new TableName(subject.table().name().schema(), name(trigger))),
            "constant", constant(trigger),
            "timing", Sql.of(trigger.timing()),
            "events", Sql.of(trigger.events()),
            "body", trigger.body()));
  }

  private static Sql constant(Trigger trigger) {
    return Sql.of("c_" + trigger.role() + "_trigger");
  }

  private String name(Trigger trigger) {
    return dialect.foldCase(subject.captureName() + "_" + trigger.role());
  }
}
