package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.CaptureDefinition;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.StableHash;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The changesets that capture one table. */
final class PostgresqlChangeSets {
  private final InstallContext site;
  private final Dialect dialect;
  private final TableToCapture subject;
  private final TableName table;
  private final PostgresqlTemplates templates;
  private final PostgresqlKeyLog keyLog;
  private final PostgresqlStampIndex index;
  private final PostgresqlTriggers triggers;
  private final String definitionHash;

  PostgresqlChangeSets(InstallContext site, TableToCapture subject, PostgresqlTableFacts facts) {
    facts.requireCapturable(subject);
    this.site = site;
    this.dialect = site.dialect();
    this.subject = subject;
    this.table = subject.table().name();
    this.templates = new PostgresqlTemplates(site);
    this.keyLog = new PostgresqlKeyLog(site, subject, facts);
    this.index = new PostgresqlStampIndex(site, subject, facts);
    this.triggers = new PostgresqlTriggers(site, subject, facts);
    PostgresqlTriggers anywhere =
        new PostgresqlTriggers(site.withAnonymousSchemas(), subject, facts);
    this.definitionHash =
        StableHash.hex(
            32, List.of(anywhere.createFunctions().text(), anywhere.createTriggers().text()));
  }

  CaptureDefinition blueprint() {
    List<ChangeSet> changeSets = new ArrayList<>(List.of(register()));
    if (subject.mode().hasTriggers()) {
      changeSets.add(keyLog());
    }
    if (subject.stampsTime()) {
      changeSets.add(columns());
    }
    changeSets.addAll(index.changeSets());
    String comment =
        (subject.mode().hasTriggers()
                ? "Create or repair the triggers on "
                : "Record the options of ")
            + table;
    changeSets.add(
        ChangeSet.of(
                subject.changeSetId("triggers"), comment, activate(Sql.EMPTY), ddl("drop-triggers"))
            .runOnChange());
    return new CaptureDefinition(objects(), definitionHash, changeSets, notes());
  }

  Ddl resume() {
    return activate(templates.load("unpause", subject).render());
  }

  ChangeSet grant(String reader) {
    Map<String, Sql> names =
        Map.of(
            "reader", dialect.identifier(reader),
            "reader_name", dialect.literal(reader),
            "schema", dialect.identifier(site.inChangelog(table.schema())));
    return subject.grant(
        reader,
        table,
        Ddl.of(templates.load("grant", subject).with(names).render()),
        Ddl.of(templates.load("revoke", subject).with(names).render()));
  }

  private ChangeSet register() {
    Sql insert =
        templates
            .load("register", subject)
            .with(subject.registryRow(dialect, structure()))
            .render();
    return ChangeSet.of(
        subject.changeSetId("register"),
        "Register " + table + " for " + subject.mode().id() + " capture",
        Ddl.of(insert),
        ddl("unregister"));
  }

  private ChangeSet keyLog() {
    Sql create =
        templates
            .load("key-log", subject)
            .with("key_columns", keyLog.columnDefinitions())
            .with("tablespace", site.tablespaceClause(subject))
            .with(
                "storage",
                keyLog.storesArrays() ? Sql.of(", %s", keyLog.disableCompression()) : Sql.EMPTY)
            .render();

    return ChangeSet.of(
        subject.changeSetId("keys"),
        "The " + subject.mode().loggedKeys() + " keys of " + table,
        Ddl.of(create),
        ddl("drop-key-log"));
  }

  private ChangeSet columns() {
    Sql columns = templates.textArray(subject.stampColumns());
    return ChangeSet.of(
        subject.changeSetId("columns"),
        "Add the stamp to " + table + "; no row is rewritten",
        ddl(subject.mode().readsByWriter() ? "stamp-columns" : "clock-column"),
        Ddl.of(templates.load("drop-columns", subject).with("columns", columns).render()));
  }

  private Ddl activate(Sql prelude) {
    Sql install =
        !subject.mode().hasTriggers()
            ? Sql.of("NULL; -- This mode has no triggers.")
            : templates
                .load("replace-triggers", subject)
                .with("key_names", templates.textArray(subject.options().key()))
                .with("key_types", templates.textArray(keyLog.declaredTypes()))
                .with("functions", triggers.createFunctions())
                .with("triggers", triggers.createTriggers())
                .render();
    return Ddl.of(
        templates
            .load("activate", subject)
            .with("prelude", prelude)
            .with("install", install)
            .with("definition_hash", dialect.literal(definitionHash))
            .with("options", dialect.literal(subject.options().toJson()))
            .with("objects", dialect.literal(CaptureObject.toJson(objects(), table)))
            .render());
  }

  private List<CaptureObject> structure() {
    List<CaptureObject> objects = new ArrayList<>();
    if (subject.mode().hasTriggers()) {
      objects.add(
          new CaptureObject(
              CaptureObject.Kind.TABLE, null, ReservedNames.keyLog(subject.captureName())));
    }
    subject
        .stampColumns()
        .forEach(name -> objects.add(new CaptureObject(CaptureObject.Kind.COLUMN, table, name)));
    index.object().ifPresent(objects::add);
    return objects;
  }

  private List<CaptureObject> objects() {
    return Stream.concat(structure().stream(), triggers.objects().stream()).toList();
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (subject.stampsTime()) {
      notes.add(
          "Adds "
              + String.join(" and ", subject.stampColumns())
              + " to the table. On PostgreSQL added columns are visible, which affects prepared SELECT *, INSERT ... SELECT *, positional INSERT, COPY without a column list and NATURAL JOIN. --mode log adds none.");
    }
    if (index.isWanted()) {
      notes.add(
          "Adds an index on "
              + index.column().orElseThrow()
              + ", built while writes go on. Updates are then never HOT.");
    }
    if (subject.mode().hasTriggers()) {
      notes.add(
          "Adds triggers, and a table of keys in Deltamark's schema. The application needs no new grant. Pause the capture before changing a key column.");
    }
    return notes;
  }

  private Ddl ddl(String template) {
    return Ddl.of(templates.load(template, subject).render());
  }
}
