package io.deltamark.capture.mysql;

import static java.util.stream.Collectors.joining;

import io.deltamark.capture.internal.ddl.CaptureDefinition;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.mode.LoggedKeys;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.ForeignKeyCascade;
import io.deltamark.core.mysql.MysqlDictionary;
import io.deltamark.core.mysql.MysqlTypes;
import io.deltamark.core.mysql.TriggerFingerprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The changesets that capture one table. After any statement of theirs the application can write.
 */
final class MysqlChangeSets {
  private final InstallContext site;
  private final Dialect dialect;
  private final TableToCapture subject;
  private final TableName table;
  private final MysqlCatalogFacts facts;
  private final MysqlTemplates templates;
  private final MysqlStampColumn stamp;
  private final List<ForeignKeyCascade> cascades;
  private final List<String> invisible;
  private final List<StoredProgram> programs = new ArrayList<>();

  MysqlChangeSets(InstallContext site, TableToCapture subject, MysqlCatalogFacts facts) {
    this.site = site;
    this.dialect = site.dialect();
    this.subject = subject;
    this.table = subject.table().name();
    this.facts = facts;
    this.templates = new MysqlTemplates(site);
    this.stamp = new MysqlStampColumn(site, subject, facts);
    List<MysqlDictionary.ForeignKeyWithCascade> above =
        subject.mode().hasTriggers() ? facts.cascadesAbove(table) : List.of();
    this.cascades = above.stream().map(MysqlDictionary.ForeignKeyWithCascade::cascade).toList();
    Session session = site.session();
    this.invisible =
        session == null
            ? List.of()
            : new MysqlDictionary(session).comparedInvisibleColumns(table, subject.options());
    if (subject.mode().hasTriggers()) {
      requireCapturable();
      programs.addAll(new MysqlTriggers(site, subject, invisible).programs());
    }
    if (!above.isEmpty()) {
      programs.addAll(new CascadeTriggers(site, subject, above).programs());
    }
  }

  private void requireCapturable() {
    CaptureOptions options = subject.options();
    if (!cascades.isEmpty() && !options.followsCascades()) {
      throw new RefusedException(
          table,
          "foreign key "
              + cascades.stream()
                  .filter(c -> c.child().equals(table))
                  .map(ForeignKeyCascade::name)
                  .collect(joining(", "))
              + " cascades into it, and a cascade fires no trigger",
          "Add --follow-cascades, which puts triggers on its parents too");
    }
    if (site.session() == null) {
      requireNoDictionary();
    } else {
      facts
          .storage(table)
          .filter(storage -> !storage.isInnodb())
          .ifPresent(
              storage -> {
                throw new RefusedException(
                    table,
                    "it uses " + storage.engine() + ", which has no transactions",
                    "Convert it with ALTER TABLE ... ENGINE = InnoDB, or use --mode full");
              });
      Optional<String> obstacle =
          subject.stampsTime() ? facts.obstacleToStamp(table) : Optional.empty();
      if (obstacle.isPresent()) {
        throw new RefusedException(table, obstacle.get(), "Use --mode log");
      }
    }
  }

  private void requireNoDictionary() {
    if (subject.options().followsCascades() || subject.options().skipsUnchanged()) {
      throw new RefusedException(
          table,
          "--follow-cascades and --skip-unchanged need its definition, and there is no database to ask",
          "Generate with --url");
    }
    for (Column column : subject.keyColumns()) {
      if (MysqlTypes.lacksCollation(column.declaredType())) {
        throw new RefusedException(
            table,
            "key column " + column.name() + " is text, so its type needs its collation",
            "Add the one that SHOW FULL COLUMNS gives, as in VARCHAR(20) COLLATE utf8mb4_general_ci");
      }
    }
  }

  CaptureDefinition blueprint() {
    List<ChangeSet> changeSets = new ArrayList<>(List.of(register()));
    if (subject.mode().hasTriggers()) {
      changeSets.add(keyLog());
      changeSets.addAll(stamp.changeSets());
      changeSets.add(triggers());
    }
    changeSets.add(
        ChangeSet.of(
                subject.changeSetId("activate"),
                "Record that " + table + " is captured, and how",
                Ddl.of(activate()),
                null)
            .runOnChange());
    return new CaptureDefinition(objects(), fingerprint().text(), changeSets, notes());
  }

  Ddl resume() {
    List<Sql> statements = replacePrograms();
    statements.add(
        Sql.of(
            "DROP PROCEDURE IF EXISTS %s",
            site.ownObject(MysqlTemplates.pauseMarker(subject.captureName()))));
    statements.add(templates.load("unpause", subject).render());
    statements.add(activate());
    return templates.script(statements);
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
        templates.script(templates.load("unregister", subject).render()));
  }

  private ChangeSet keyLog() {
    return ChangeSet.of(
        subject.changeSetId("keys"),
        "The "
            + (subject.mode().readsByTime() ? LoggedKeys.DELETED : LoggedKeys.CHANGED)
            + " keys of "
            + table,
        templates.script(new MysqlKeyLog(site, subject).create()),
        templates.script(
            Sql.of(
                "DROP TABLE IF EXISTS %s",
                site.ownObject(ReservedNames.keyLog(subject.captureName())))));
  }

  private ChangeSet triggers() {
    List<String> schemas =
        triggerTables().stream().map(TableName::schema).map(site::inChangelog).distinct().toList();
    Sql differ =
        templates
            .load("programs-differ", subject)
            .with("schemas", Sql.join(", ", schemas, dialect::literal))
            .with("checksum", Sql.number(fingerprint().code()))
            .render();
    List<CaptureObject> all = new ArrayList<>(oldAndNewPrograms());
    all.add(
        new CaptureObject(
            CaptureObject.Kind.ROUTINE, null, MysqlTemplates.pauseMarker(subject.captureName())));
    return ChangeSet.of(
            subject.changeSetId("triggers"),
            "Create or repair the triggers on " + table,
            templates.script(replacePrograms()),
            templates.script(StoredProgram.drop(site, all)))
        .onlyIf(differ)
        .runOnChange();
  }

  private List<Sql> replacePrograms() {
    List<Sql> statements =
        new ArrayList<>(
            List.of(
                templates
                    .load("before-programs", subject)
                    .with("verify_key", new MysqlKeyLog(site, subject).verifyKeyTypes())
                    .render()));
    statements.addAll(StoredProgram.drop(site, oldAndNewPrograms()));
    // A trigger comes only after all that it calls.
    programs.stream()
        .sorted(
            Comparator.comparing(program -> program.object().kind() == CaptureObject.Kind.TRIGGER))
        .forEach(program -> statements.add(program.create()));
    return statements;
  }

  /** With those of an earlier definition, such as the triggers for a foreign key that is gone. */
  private List<CaptureObject> oldAndNewPrograms() {
    return Stream.concat(
            programs.stream().map(StoredProgram::object),
            facts.programs(subject.captureName(), triggerTables()).stream())
        .filter(object -> !object.name().equals(MysqlTemplates.pauseMarker(subject.captureName())))
        .toList();
  }

  private List<TableName> triggerTables() {
    return Stream.concat(Stream.of(table), cascades.stream().map(ForeignKeyCascade::parent))
        .distinct()
        .toList();
  }

  private Sql activate() {
    return templates.callHelper(
        "activate",
        subject.captureName(),
        fingerprint().text(),
        subject.options().toJson(),
        CaptureObject.toJson(objects(), table));
  }

  private TriggerFingerprint fingerprint() {
    return TriggerFingerprint.of(
        programs.stream().mapToLong(StoredProgram::checksum).sum(), cascades, invisible);
  }

  private List<CaptureObject> structure() {
    List<CaptureObject> objects = new ArrayList<>(stamp.objects());
    if (subject.mode().hasTriggers()) {
      objects.add(
          new CaptureObject(
              CaptureObject.Kind.TABLE, null, ReservedNames.keyLog(subject.captureName())));
    }
    return objects;
  }

  private List<CaptureObject> objects() {
    return Stream.concat(structure().stream(), programs.stream().map(StoredProgram::object))
        .toList();
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(stamp.notes());
    if (subject.mode().hasTriggers()) {
      notes.add(
          "Adds triggers, a procedure and a table of keys. The application needs no new grant, but its writes need this account to exist, and a dump needs --routines. Pause the capture before changing a key column.");
    }
    if (!cascades.isEmpty()) {
      notes.add(
          "Adds triggers to "
              + cascades.stream().map(c -> c.parent().toString()).distinct().collect(joining(", "))
              + " for their cascades. Uninstall before dropping or renaming this table, a table between them, or a column of their foreign keys.");
    }
    if (subject.mode().hasTriggers() && subject.options().skipsUnchanged()) {
      notes.add(
          "After a column is added, dropped or renamed, every update counts as a change until install runs again.");
    }
    return notes;
  }
}
