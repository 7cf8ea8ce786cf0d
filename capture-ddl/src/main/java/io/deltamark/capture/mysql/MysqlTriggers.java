package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Chooses and writes the triggers on a captured table. All run after the application's BEFORE
 * triggers.
 */
final class MysqlTriggers {
  private final InstallContext site;
  private final TableToCapture subject;
  private final TableName table;
  private final MysqlKeyLog keyLog;
  private final MysqlTemplates templates;

  private final List<String> invisible;

  MysqlTriggers(InstallContext site, TableToCapture subject, List<String> invisible) {
    this.invisible = invisible;
    this.site = site;
    this.subject = subject;
    this.table = subject.table().name();
    this.keyLog = new MysqlKeyLog(site, subject);
    this.templates = new MysqlTemplates(site);
  }

  List<StoredProgram> programs() {
    List<StoredProgram> programs = new ArrayList<>(List.of(keyLog.procedure()));
    if (!subject.mode().readsByTime()) {
      programs.add(trigger("INSERT", log("NEW")));
      programs.add(trigger("UPDATE", body("log-update")));
    } else if (subject.stampsTime()) {
      programs.add(trigger("INSERT", body("guard-insert")));
      programs.add(trigger("UPDATE", body("guard-update")));
    } else {
      programs.add(trigger("UPDATE", body("log-key-change")));
    }
    programs.add(trigger("DELETE", log("OLD")));
    return programs;
  }

  private StoredProgram trigger(String event, Sql body) {
    return StoredProgram.trigger(
        site,
        subject.captureName() + "_" + event.toLowerCase(Locale.ROOT),
        "AFTER " + event,
        table,
        body);
  }

  private Sql body(String template) {
    List<Column> key = subject.keyColumns();
    return templates
        .load(template)
        .with("key_moved", keyLog.anyChanged(key))
        .with("log_old", log("OLD"))
        .with("log_new", log("NEW"))
        .with("log_update", subject.options().skipsUnchanged() ? logIfChanged() : log("NEW"))
        .render();
  }

  private Sql logIfChanged() {
    List<Column> columns =
        subject.table().columns().stream()
            .filter(column -> !ReservedNames.isReservedColumn(column.name()))
            .toList();
    return templates
        .load("log-if-changed")
        .with("same_values", Sql.join("\nAND ", columns, keyLog::unchanged))
        .with(
            "one_null_per_column",
            Sql.join(", ", columns.size() - invisible.size(), i -> Sql.of("NULL")))
        .with("local_table", templates.identifier(table.name()))
        .with("log_new", log("NEW"))
        .render();
  }

  private Sql log(String row) {
    return keyLog.call(
        table.schema(),
        row.equals("OLD"),
        column -> MysqlKeyLog.loggedValue(column, keyLog.value(row, column)));
  }
}
