package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Chooses and writes the triggers on a captured table. All run after the application's BEFORE
 * triggers.
 */
final class MysqlTriggers {
  private final Site site;
  private final Subject subject;
  private final TableName table;
  private final KeyLog keyLog;
  private final Templates templates;

  private final List<String> invisible;

  MysqlTriggers(Site site, Subject subject, List<String> invisible) {
    this.invisible = invisible;
    this.site = site;
    this.subject = subject;
    this.table = subject.table().name();
    this.keyLog = new KeyLog(site, subject);
    this.templates = new Templates(site);
  }

  List<Program> programs() {
    List<Program> programs = new ArrayList<>(List.of(keyLog.procedure()));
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

  private Program trigger(String event, Sql body) {
    return Program.trigger(
        site, subject.name() + "_" + event.toLowerCase(Locale.ROOT), "AFTER " + event, table, body);
  }

  private Sql body(String template) {
    List<Column> key = subject.keyColumns();
    return templates
        .load(template)
        .with("key_moved", keyLog.moved(key))
        .with("log_old", log("OLD"))
        .with("log_new", log("NEW"))
        .with("log_update", subject.options().skipsUnchanged() ? logIfChanged() : log("NEW"))
        .render();
  }

  private Sql logIfChanged() {
    List<Column> columns =
        subject.table().columns().stream()
            .filter(column -> !OwnNames.isOwnColumn(column.name()))
            .toList();
    return templates
        .load("log-if-changed")
        .with("same_values", Sql.join("\nAND ", columns, keyLog::same))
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
        column -> KeyLog.logged(column, keyLog.value(row, column)));
  }
}
