package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ChangeSet;
import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.CaptureObject;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The invisible last-modified column, and its index in {@code clock} mode. The server keeps it, not
 * a trigger: that is cheaper, and an update that changes nothing still changes nothing.
 */
final class StampColumn {
  private static final String DEFINITION =
      "%s TIMESTAMP(6) NULL DEFAULT %s ON UPDATE CURRENT_TIMESTAMP(6) INVISIBLE";

  private final Subject subject;
  private final String timeColumn;
  private final TableName table;
  private final Facts facts;
  private final Templates templates;

  StampColumn(Site site, Subject subject, Facts facts) {
    this.subject = subject;
    this.timeColumn = subject.timeColumn(site.dialect());
    this.table = subject.table().name();
    this.facts = facts;
    this.templates = new Templates(site);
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
              templates.script(templates.call("alter", add.text())),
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
  static Sql drop(Templates templates, TableName table, CaptureObject object) {
    return templates.call(
        "alter",
        Sql.of(
                "ALTER TABLE %s DROP " + object.kind() + " %s",
                templates.table(table),
                templates.identifier(object.name()))
            .text());
  }

  Optional<String> drift() {
    if (subject.stampsTime() && facts.stamp(table) != Facts.Stamp.WORKING) {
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
              + OwnNames.MODIFIED_AT
              + ", which SELECT * and positional INSERT do not see.");
    }
    if (wantsIndex()) {
      notes.add("Adds an index on " + timeColumn + ", built while writes go on.");
    }
    return notes;
  }

  private Sql instantly(String verb, String defaultValue) {
    Sql definition = Sql.of(DEFINITION, Sql.of(OwnNames.MODIFIED_AT), Sql.of(defaultValue));
    return templates.call(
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
    return new CaptureObject(CaptureObject.Kind.COLUMN, table, OwnNames.MODIFIED_AT);
  }

  private CaptureObject index() {
    return new CaptureObject(CaptureObject.Kind.INDEX, table, subject.name() + "_ix");
  }
}
