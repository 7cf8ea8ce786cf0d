package io.deltamark.capture.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.deltamark.capture.internal.ddl.CaptureDefinition;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.capture.CaptureObject.Kind;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The changesets that capture one table. They depend on nothing but the subject. */
final class OracleChangeSets {
  private static final int REGISTRY_TEXT_BYTES = 4000;

  private final InstallContext site;
  private final Dialect dialect;
  private final TableToCapture subject;
  private final TableName table;
  private final OracleTemplates templates;
  private final OracleTriggers triggers;
  private final Optional<OracleStampIndex> index;
  private final OracleDropStatements drops;

  OracleChangeSets(InstallContext site, TableToCapture subject) {
    this.site = site;
    this.dialect = site.dialect();
    this.subject = subject;
    this.table = subject.table().name();
    requireCapturable(subject);
    this.templates = new OracleTemplates(site).of(subject);
    this.triggers = new OracleTriggers(site, subject);
    this.index = OracleStampIndex.of(site, subject);
    this.drops = new OracleDropStatements(site, subject.captureName(), table);
  }

  private static void requireCapturable(TableToCapture subject) {
    if (subject.options().skipsUnchanged() && subject.mode().hasTriggers()) {
      throw new RefusedException(
          subject.table().name(),
          "Oracle cannot compare whole rows, and a trigger that named every column would block writes once one is dropped",
          "Leave out --skip-unchanged");
    }
    if (subject.options().toJson().getBytes(UTF_8).length > REGISTRY_TEXT_BYTES) {
      throw new RefusedException(
          subject.table().name(),
          "its options take more than the registry's " + REGISTRY_TEXT_BYTES + " bytes",
          "Leave out fewer columns, or shorten --deleted-when");
    }
  }

  CaptureDefinition blueprint() {
    List<ChangeSet> changeSets = new ArrayList<>(List.of(register()));
    if (subject.mode().hasTriggers()) {
      changeSets.add(createLogs());
    }
    if (subject.stampsTime()) {
      changeSets.add(addColumns());
    }
    index.ifPresent(stampIndex -> changeSets.add(stampIndex.changeSet()));
    String comment =
        subject.mode().hasTriggers()
            ? "Create or repair the triggers on "
            : "Record the options of ";
    changeSets.add(
        ChangeSet.of(
                subject.changeSetId("triggers"),
                comment + table,
                activate(Sql.EMPTY),
                drops.dropTriggers("installing", triggers.objects()))
            .runOnChange());
    return new CaptureDefinition(objects(), triggers.hash(), changeSets, notes());
  }

  Ddl resume() {
    return activate(templates.sql("unpause"));
  }

  ChangeSet grant(String reader) {
    return new OracleGrants(site, table, logs()).grantPull(subject, reader);
  }

  ChangeSet grantPurge(String purger) {
    return new OracleGrants(site, table, logs()).grantPurge(subject, purger);
  }

  private ChangeSet register() {
    boolean keyed = subject.mode().hasTriggers();
    SqlTemplate register =
        templates
            .load("register")
            .with("require_key", keyed ? templates.sql("require-key") : Sql.EMPTY)
            .with(
                "key_checks",
                keyed ? new OracleKeyLog(dialect, subject).verifyKeyTypes() : Sql.EMPTY)
            .with(subject.registryRow(dialect, objects()));
    return ChangeSet.of(
        subject.changeSetId("register"),
        "Check " + table + " and register it for " + subject.mode().id() + " capture",
        OracleTemplates.block(register),
        OracleTemplates.block(templates.load("unregister")));
  }

  private ChangeSet createLogs() {
    Sql keyLog =
        templates
            .load("key-log")
            .with("key_columns", new OracleKeyLog(dialect, subject).columnDefinitions())
            .render();
    Sql logs = createLog(ReservedNames.keyLog(subject.captureName()), keyLog, "keyix", "batch");
    String comment = "The " + subject.mode().loggedKeys() + " keys of " + table;
    if (subject.mode().readsByWriter()) {
      Sql receipts =
          createLog(
              ReservedNames.receipts(subject.captureName()),
              templates.sql("receipts"),
              "rcpix",
              "batch, txid");
      logs = Sql.of("%s\n\n%s", logs, receipts);
      comment += ", and a receipt for each transaction that writes it";
    }
    return ChangeSet.of(
        subject.changeSetId("keys"),
        comment,
        OracleTemplates.block(templates.load("logs").with("logs", logs)),
        OracleDropStatements.dropTables(site, logs().stream().map(CaptureObject::name).toList()));
  }

  private Sql createLog(String name, Sql create, String indexRole, String indexed) {
    String logIndex = subject.captureName() + "_" + indexRole;
    OracleTemplates log = templates.with(Map.of("log", site.ownObject(name)));
    Sql statements =
        log.load("log")
            .with("log_name", dialect.literal(dialect.foldCase(name)))
            .with("create", create)
            .with("index", site.ownObject(logIndex))
            .with("index_name", dialect.literal(dialect.foldCase(logIndex)))
            .with("indexed", Sql.of(indexed))
            .render();
    return site.home().equals(table.schema())
        ? statements
        : Sql.of("%s\n%s", statements, log.sql("grant-log-to-owner"));
  }

  private ChangeSet addColumns() {
    boolean visible = subject.options().visibleColumns();
    Sql columns =
        Sql.join(
            "\n\n",
            OracleStampColumn.of(subject),
            column ->
                templates
                    .load("column")
                    .with("column", dialect.identifier(column.storedName()))
                    .with("column_name", dialect.literal(column.storedName()))
                    .with("type", Sql.of(column.type))
                    .with("dictionary_type", dialect.literal(column.dictionaryType))
                    .with("invisible", Sql.of(visible ? "" : " INVISIBLE"))
                    .with("visibility", Sql.of(visible ? "VISIBLE" : "INVISIBLE"))
                    .with("hidden", dialect.literal(visible ? "NO" : "YES"))
                    .render());
    return ChangeSet.of(
        subject.changeSetId(visible ? "visible-columns" : "columns"),
        "Add the "
            + (visible ? "visible" : "invisible")
            + " stamp to "
            + table
            + "; no row is rewritten",
        OracleTemplates.block(templates.load("columns").with("columns", columns)),
        drops.dropObjects(columns()));
  }

  private Ddl activate(Sql prelude) {
    OracleTemplates recording =
        templates.with(
            Map.of(
                "hash", dialect.literal(triggers.hash()),
                "options", dialect.literal(subject.options().toJson()),
                "objects", dialect.literal(CaptureObject.toJson(objects(), table))));
    return OracleTemplates.block(
        recording
            .load(subject.mode().hasTriggers() ? "activate" : "activate-without-triggers")
            .with(triggers.placeholders())
            .with("prelude", prelude)
            .with("take_over", recording.sql("take-over"))
            .with("record_options", recording.sql("record-options")));
  }

  private List<CaptureObject> logs() {
    List<String> names = new ArrayList<>();
    if (subject.mode().hasTriggers()) {
      names.add(ReservedNames.keyLog(subject.captureName()));
    }
    if (subject.mode().readsByWriter()) {
      names.add(ReservedNames.receipts(subject.captureName()));
    }
    return names.stream()
        .map(name -> new CaptureObject(Kind.TABLE, null, dialect.foldCase(name)))
        .toList();
  }

  private List<CaptureObject> columns() {
    return OracleStampColumn.of(subject).stream()
        .map(c -> new CaptureObject(Kind.COLUMN, table, c.storedName()))
        .toList();
  }

  private List<CaptureObject> objects() {
    return Stream.of(
            logs(),
            columns(),
            index.map(OracleStampIndex::object).stream().toList(),
            triggers.objects())
        .flatMap(List::stream)
        .toList();
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (subject.stampsTime()) {
      notes.add(
          "Adds "
              + columns().stream().map(CaptureObject::name).collect(joining(" and "))
              + (subject.options().visibleColumns()
                  ? " to the table, visibly, which affects SELECT *, %ROWTYPE and INSERT without a column list."
                  : " to the table, invisibly: SELECT *, %ROWTYPE and INSERT without a column list stay as they are.")
              + " A table that is exchanged with one of its partitions needs the same. --mode log adds no column.");
    }
    index.ifPresent(stampIndex -> notes.add(stampIndex.note()));
    if (subject.mode().hasTriggers()) {
      notes.add(
          "Adds row triggers, which turn off parallel DML and direct-path INSERT on the table, and "
              + logs().stream().map(CaptureObject::name).collect(joining(" and "))
              + " in "
              + site.home()
              + ". The application needs no new grant. Pause the capture before renaming or replacing a key column.");
    }
    return notes;
  }
}
