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
import java.util.function.Function;

/** Chooses and writes one table's triggers: simple row triggers that keep no state. */
final class OracleTriggers {
  private static final String ALL_EVENTS = "INSERT OR UPDATE OR DELETE";
  private static final Sql STAMP_WRITER =
      Sql.of(":NEW.dm_txid := SYS.DBMS_TRANSACTION.LOCAL_TRANSACTION_ID(TRUE);");

  private final InstallContext context;
  private final Dialect dialect;
  private final TableToCapture toCapture;
  private final OracleTemplates templates;
  private final List<Trigger> triggers = new ArrayList<>();

  private record Trigger(String role, String timing, String events, Sql body) {}

  OracleTriggers(InstallContext context, TableToCapture toCapture) {
    this.context = context;
    this.dialect = context.dialect();
    this.toCapture = toCapture;
    this.templates = new OracleTemplates(context).forCapture(toCapture);
    chooseTriggers();
  }

  /** The one place that decides which triggers a mode has on Oracle. */
  private void chooseTriggers() {
    boolean stampsWriter = toCapture.mode().readsByWriter();
    if (toCapture.stampsTime()) {
      Sql body =
          templates.with("stamp_writer", stampsWriter ? STAMP_WRITER : Sql.EMPTY).sql("stamp");
      triggers.add(new Trigger("stamp", "BEFORE", "INSERT OR UPDATE", body));
    }
    switch (toCapture.mode().loggedKeys()) {
      case NONE -> {}
      case CHANGED -> addLogging("log", ALL_EVENTS, "log-row");
      case DELETED -> {
        if (stampsWriter) {
          // This one also writes a receipt for each transaction, so it fires on inserts too.
          addLogging("audit", ALL_EVENTS, "audit");
        } else {
          addLogging("audit", "UPDATE OR DELETE", "audit-deletes");
        }
      }
    }
  }

  private void addLogging(String role, String events, String template) {
    OracleTemplates keyed = templates.with(new OracleKeyLog(dialect, toCapture).placeholders());
    Sql body = keyed.with("log_old_key", keyed.sql("log-old-key")).sql(template);
    triggers.add(new Trigger(role, "AFTER", events, body));
  }

  List<CaptureObject> objects() {
    return triggers.stream()
        .map(t -> toCapture.object(CaptureObject.Kind.TRIGGER, name(t)))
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
        context.inChangelog(context.home()));
  }

  /** The parts of the block that creates or repairs them, the stamp first. */
  Map<String, Sql> placeholders() {
    List<OracleTemplates> each = triggers.stream().map(this::forTrigger).toList();
    Sql texts = Sql.join("\n\n", each, t -> t.with("create", t.sql("trigger")).sql("trigger-text"));
    Function<Trigger, Sql> intact =
        t -> Sql.of("AND intact(%s, %s)", dialect.literal(name(t)), constant(t));
    return Map.of(
        "trigger_texts",
        texts,
        "all_intact",
        Sql.join("\n", triggers, intact),
        "put_triggers",
        Sql.join("\n", each, t -> t.sql("put-trigger")));
  }

  private OracleTemplates forTrigger(Trigger trigger) {
    return templates
        .withLiteral("name", name(trigger))
        .with(
            "trigger", context.table(new TableName(toCapture.tableName().schema(), name(trigger))))
        .with("constant", constant(trigger))
        .with("timing", Sql.of(trigger.timing()))
        .with("events", Sql.of(trigger.events()))
        .with("body", trigger.body());
  }

  private static Sql constant(Trigger trigger) {
    return Sql.of("c_" + trigger.role() + "_trigger");
  }

  private String name(Trigger trigger) {
    return dialect.foldCase(toCapture.captureName() + "_" + trigger.role());
  }
}
