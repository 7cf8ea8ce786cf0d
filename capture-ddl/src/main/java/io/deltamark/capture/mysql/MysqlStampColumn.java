package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The invisible last-modified column, and its index in {@code clock} mode. The server keeps it, not
 * a trigger: that is cheaper, and an update that changes nothing still changes nothing.
 */
final class MysqlStampColumn {
  private static final String DEFINITION =
      "%s TIMESTAMP(6) NULL DEFAULT %s ON UPDATE CURRENT_TIMESTAMP(6) INVISIBLE";

  private final TableToCapture subject;
  private final String timeColumn;
  private final TableName table;
  private final MysqlCatalogFacts facts;
  private final MysqlTemplates templates;

  MysqlStampColumn(InstallContext site, TableToCapture subject, MysqlCatalogFacts facts) {
    this.subject = subject;
    this.timeColumn = subject.timeColumn(site.dialect());
    this.table = subject.table().name();
    this.facts = facts;
    this.templates = new MysqlTemplates(site);
  }

  /** The column and the index, in the modes that can have them. */
  List<CaptureObject> objects() {
    List<CaptureObject> objects = new ArrayList<>();
    if (subject.stampsTime()) {
      objects.add(column());
    }
    if (subject.mode().readsByTime()) {
      objects.add(index());
    }
    return objects;
  }

  List<ChangeSet> changeSets() {
    List<ChangeSet> changeSets = new ArrayList<>();
    if (subject.stampsTime()) {
      // Added with its final default, the column would give every existing row today's time.
      changeSets.add(
          ChangeSet.of(
              subject.changeSetId("columns"),
              "Add the invisible stamp to " + table + "; no row is rewritten",
              templates.script(
                  instantly("ADD", "NULL"), instantly("MODIFY", "CURRENT_TIMESTAMP(6)")),
              templates.script(drop(templates, table, column()))));
    }
    if (wantsIndex()) {
      Sql add =
          Sql.of(
              "ALTER TABLE %s ADD INDEX %s (%s)",
              templates.table(table),
              templates.identifier(index().name()),
              templates.identifier(timeColumn));
      changeSets.add(
          ChangeSet.of(
              subject.changeSetId("index"),
              "Index the time column of " + table + " while writes go on",
              templates.script(templates.callHelper("alter", add.text())),
              templates.script(drop(templates, table, index()))));
    } else if (hasIndex()) {
      changeSets.add(
          ChangeSet.of(
              subject.changeSetId("no-index"),
              "Drop the index on " + table,
              templates.script(drop(templates, table, index())),
              null));
    }
    return changeSets;
  }

  /** Drops a column or an index if it is there. */
  static Sql drop(MysqlTemplates templates, TableName table, CaptureObject object) {
    return templates.callHelper(
        "alter",
        Sql.of(
                "ALTER TABLE %s DROP " + object.kind() + " %s",
                templates.table(table),
                templates.identifier(object.name()))
            .text());
  }

  Optional<String> drift() {
    if (subject.stampsTime() && facts.stampState(table) != MysqlCatalogFacts.StampState.WORKING) {
      return Optional.of(column() + " was altered");
    }
    return wantsIndex() == hasIndex()
        ? Optional.empty()
        : Optional.of(index() + (hasIndex() ? " is no longer wanted" : " is missing"));
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (subject.stampsTime()) {
      notes.add(
          "Adds the invisible column "
              + ReservedNames.MODIFIED_AT
              + ", which SELECT * and positional INSERT do not see.");
    }
    if (wantsIndex()) {
      notes.add("Adds an index on " + timeColumn + ", built while writes go on.");
    }
    return notes;
  }

  private Sql instantly(String verb, String defaultValue) {
    Sql definition = Sql.of(DEFINITION, Sql.of(ReservedNames.MODIFIED_AT), Sql.of(defaultValue));
    return templates.callHelper(
        "run",
        Sql.of(
                "ALTER TABLE %s " + verb + " %s, ALGORITHM = INSTANT",
                templates.table(table),
                definition)
            .text());
  }

  private boolean wantsIndex() {
    return subject.mode().readsByTime()
        && subject.options().indexed()
        && (subject.stampsTime()
            || facts.indexes(table).stream()
                .noneMatch(
                    other ->
                        other.column().equals(timeColumn) && !other.name().equals(index().name())));
  }

  private boolean hasIndex() {
    return subject.mode().readsByTime()
        && facts.indexes(table).stream().anyMatch(any -> any.name().equals(index().name()));
  }

  private CaptureObject column() {
    return new CaptureObject(CaptureObject.Kind.COLUMN, table, ReservedNames.MODIFIED_AT);
  }

  private CaptureObject index() {
    return new CaptureObject(CaptureObject.Kind.INDEX, table, subject.captureName() + "_ix");
  }
}
