package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.mode.LoggedKeys;
import io.deltamark.core.internal.mode.ModeDefinition;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Chooses and writes the triggers on a captured table. All run after the application's BEFORE
 * triggers.
 */
final class MysqlTriggers {
  private final InstallContext context;
  private final TableToCapture toCapture;
  private final TableName table;
  private final MysqlKeyLog keyLog;
  private final MysqlTemplates templates;

  private final List<String> invisible;

  MysqlTriggers(InstallContext context, TableToCapture toCapture, List<String> invisible) {
    this.invisible = invisible;
    this.context = context;
    this.toCapture = toCapture;
    this.table = toCapture.tableName();
    this.keyLog = new MysqlKeyLog(context, toCapture);
    this.templates = new MysqlTemplates(context);
  }

  /**
   * A trigger cannot read its transaction's id here. So a mode that finds changes by their writer
   * logs every changed key instead.
   */
  static LoggedKeys loggedKeys(ModeDefinition mode) {
    return mode.readsByWriter() ? LoggedKeys.CHANGED : mode.loggedKeys();
  }

  /** The one place that decides which triggers a mode has on MariaDB and MySQL. */
  List<StoredProgram> chooseTriggers() {
    return switch (loggedKeys(toCapture.mode())) {
      case NONE -> List.of();
      case CHANGED ->
          withDeleteTrigger(trigger("INSERT", log("NEW")), trigger("UPDATE", body("log-update")));
      case DELETED ->
          toCapture.stampsTime()
              ? withDeleteTrigger(
                  trigger("INSERT", body("guard-insert")), trigger("UPDATE", body("guard-update")))
              : withDeleteTrigger(trigger("UPDATE", body("log-key-change")));
    };
  }

  /** These triggers, with the procedure that they call and the trigger that logs deletes. */
  private List<StoredProgram> withDeleteTrigger(StoredProgram... triggers) {
    List<StoredProgram> programs = new ArrayList<>(List.of(keyLog.procedure()));
    programs.addAll(List.of(triggers));
    programs.add(trigger("DELETE", log("OLD")));
    return programs;
  }

  private StoredProgram trigger(String event, Sql body) {
    String name = toCapture.captureName() + "_" + event.toLowerCase(Locale.ROOT);
    return StoredProgram.trigger(context, name, "AFTER " + event, table, body);
  }

  private Sql body(String template) {
    List<Column> key = toCapture.keyColumns();
    return templates
        .with("key_moved", keyLog.anyChanged(key))
        .with("log_old", log("OLD"))
        .with("log_new", log("NEW"))
        .with("log_update", toCapture.options().skipsUnchanged() ? logIfChanged() : log("NEW"))
        .sql(template);
  }

  private Sql logIfChanged() {
    List<Column> columns =
        toCapture.table().columns().stream()
            .filter(column -> !ReservedNames.isReservedColumn(column.name()))
            .toList();
    return templates
        .with("same_values", Sql.join("\nAND ", columns, keyLog::unchanged))
        .with(
            "one_null_per_column",
            Sql.join(", ", columns.size() - invisible.size(), i -> Sql.of("NULL")))
        .with("local_table", templates.identifier(table.name()))
        .with("log_new", log("NEW"))
        .sql("log-if-changed");
  }

  private Sql log(String row) {
    return keyLog.call(
        table.schema(),
        row.equals("OLD"),
        column -> MysqlKeyLog.loggedValue(column, keyLog.value(row, column)));
  }
}
