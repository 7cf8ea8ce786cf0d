package io.deltamark.capture.mysql;

import static java.util.Objects.requireNonNull;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.selection.CaptureOptionResolver;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.ForeignKeyCascade;
import io.deltamark.core.mysql.MysqlDictionary;
import io.deltamark.core.mysql.MysqlTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Follows the cascades into a table. Each step has a procedure, which walks the children that are
 * about to change and calls the next steps, and a trigger on its parent, which starts the walk.
 */
final class CascadeTriggers {
  /** InnoDB refuses a cascade of more than 15 levels, so this ends only a ring of rows. */
  private static final int DEEPEST = 16;

  private final InstallContext site;
  private final TableToCapture subject;
  private final MysqlKeyLog keyLog;
  private final MysqlTemplates templates;
  private final List<CascadeStep> steps;
  private final Map<TableName, Table> tables;

  CascadeTriggers(
      InstallContext site,
      TableToCapture subject,
      List<MysqlDictionary.ForeignKeyWithCascade> above) {
    this.site = site;
    this.subject = subject;
    this.keyLog = new MysqlKeyLog(site, subject);
    this.templates = new MysqlTemplates(site);
    this.steps = CascadeStep.reaching(subject.table().name(), above);
    this.tables =
        site.requireSession()
            .dictionary()
            .describe(
                steps.stream()
                    .flatMap(step -> Stream.of(step.key().parent(), step.key().child()))
                    .toList());
  }

  List<StoredProgram> programs() {
    return Stream.concat(steps.stream().map(this::procedure), steps.stream().map(this::trigger))
        .toList();
  }

  private StoredProgram trigger(CascadeStep step) {
    TableName parent = step.key().parent();
    Sql body =
        call(
            parent.schema(),
            step,
            Sql.number(1),
            column -> keyLog.value("OLD", column),
            column -> keyLog.value("NEW", column));
    if (CascadeStep.haveCycle(steps)) {
      body = templates.load("allow-recursion").with("call", body).render();
    }
    if (!step.onDelete()) {
      body = Sql.of("IF %s THEN\n  %s;\nEND IF", keyLog.anyChanged(parentColumns(step)), body);
    }
    return StoredProgram.trigger(
        site, name(step), step.onDelete() ? "BEFORE DELETE" : "BEFORE UPDATE", parent, body);
  }

  private StoredProgram procedure(CascadeStep step) {
    List<Column> referenced = parentColumns(step);
    List<Sql> parameters = new ArrayList<>(List.of(Sql.of("depth INT")));
    for (String side : step.onDelete() ? List.of("old") : List.of("old", "new")) {
      parameters.add(
          Sql.join(
              ", ",
              referenced.size(),
              i ->
                  Sql.of("%s %s", Sql.of(side + (i + 1)), wide(referenced.get(i).declaredType()))));
    }
    ChildRowLoop walk = new ChildRowLoop(step);
    Sql actions = walk.actions();
    List<Sql> fetched = new ArrayList<>(walk.fetched.keySet());
    Sql children =
        Sql.of(
            "SELECT %s FROM %s c WHERE %s AND depth <= %s",
            Sql.join(", ", fetched),
            templates.relativeName(site.home(), step.key().child()),
            Sql.join(
                " AND ",
                referenced.size(),
                i ->
                    Sql.of(
                        "c.%s = old" + (i + 1), templates.identifier(step.key().columns().get(i)))),
            Sql.number(DEEPEST));
    return StoredProgram.procedure(
        site,
        name(step),
        Sql.join(", ", parameters),
        templates
            .load("walk-children")
            .with(
                "variables",
                Sql.join(
                    "\n",
                    fetched.size(),
                    i ->
                        Sql.of(
                            "DECLARE %s %s;",
                            variable(i), requireNonNull(walk.fetched.get(fetched.get(i))))))
            .with("children", children)
            .with("targets", Sql.join(", ", fetched.size(), CascadeTriggers::variable))
            .with("actions", actions)
            .render());
  }

  /** What one step does with each child, and the child's values that this needs. */
  private final class ChildRowLoop {
    private final CascadeStep step;

    /** The type of each expression that the cursor selects. */
    private final Map<Sql, Sql> fetched = new LinkedHashMap<>();

    ChildRowLoop(CascadeStep step) {
      this.step = step;
    }

    Sql actions() {
      List<Sql> actions = new ArrayList<>();
      if (step.key().child().equals(subject.table().name())) {
        boolean keyMoves =
            !step.deletesChildren()
                && !Collections.disjoint(step.key().columns(), subject.options().key());
        actions.add(
            keyLog.call(site.home(), step.deletesChildren() || keyMoves, this::loggedBefore));
        if (keyMoves) {
          actions.add(
              keyLog.call(
                  site.home(),
                  false,
                  column ->
                      changed(column)
                          .map(value -> MysqlKeyLog.loggedValue(column, value))
                          .orElseGet(() -> loggedBefore(column))));
        }
      }
      steps.stream()
          .filter(step::leadsTo)
          .forEach(
              next ->
                  actions.add(
                      call(
                          site.home(),
                          next,
                          Sql.of("depth + 1"),
                          this::before,
                          column -> changed(column).orElseGet(() -> before(column)))));
      return Sql.join(";\n", actions);
    }

    private Sql before(Column column) {
      return fetch(keyLog.value("c", column), column.declaredType());
    }

    private Sql loggedBefore(Column column) {
      return fetch(
          MysqlKeyLog.loggedValue(column, keyLog.value("c", column)),
          MysqlTypes.loggedType(column));
    }

    private Optional<Sql> changed(Column column) {
      int place = step.key().columns().indexOf(column.name());
      return place < 0
          ? Optional.empty()
          : Optional.of(
              Sql.of(
                  step.action() == ForeignKeyCascade.Action.SET_NULL
                      ? "NULL"
                      : "new" + (place + 1)));
    }

    private Sql fetch(Sql expression, String type) {
      fetched.putIfAbsent(expression, wide(type));
      return variable(new ArrayList<>(fetched.keySet()).indexOf(expression));
    }
  }

  private Sql call(
      String schema,
      CascadeStep step,
      Sql depth,
      Function<Column, Sql> before,
      Function<Column, Sql> after) {
    List<Sql> arguments =
        new ArrayList<>(List.of(depth, Sql.join(", ", parentColumns(step), before)));
    if (!step.onDelete()) {
      arguments.add(Sql.join(", ", parentColumns(step), after));
    }
    return Sql.of(
        "CALL %s(%s)",
        templates.relativeName(schema, new TableName(site.home(), name(step))),
        Sql.join(", ", arguments));
  }

  /** A variable's type that still holds a column's values after the column is widened. */
  private Sql wide(String declared) {
    return MysqlKeyLog.type(
        subject.table().name(),
        declared
            .replaceFirst("^(tiny|small|medium|big)?int\\b.*", "DECIMAL(20, 0)")
            .replaceFirst("^(var)?char\\(\\d+\\)", "TEXT")
            .replaceFirst("^varbinary\\(\\d+\\)", "BLOB"));
  }

  private List<Column> parentColumns(CascadeStep step) {
    Table parent = tables.get(step.key().parent());
    if (parent == null) {
      throw new RefusedException(
          subject.table().name(),
          "foreign key "
              + step.key().name()
              + " leads to "
              + step.key().parent()
              + ", which this user cannot see",
          "Grant SELECT, UPDATE and TRIGGER on it");
    }
    return CaptureOptionResolver.resolveColumnNames(parent, step.key().parentColumns()).stream()
        .map(parent::column)
        .toList();
  }

  private static Sql variable(int index) {
    return Sql.of("child" + (index + 1));
  }

  private String name(CascadeStep step) {
    return subject.captureName() + "_" + step.nameSuffix();
  }
}
