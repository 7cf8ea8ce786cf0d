package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The index that lets a pull find stamped rows. */
final class OracleStampIndex {
  private final InstallContext site;
  private final TableToCapture subject;
  private final String column;
  private final TableName index;
  private final OracleTemplates templates;

  private OracleStampIndex(InstallContext site, TableToCapture subject, String column) {
    Dialect dialect = site.dialect();
    TableName table = subject.table().name();
    TableName first =
        new TableName(subject.options().pipelineSchema().orElse(table.schema()), table.name());
    this.site = site;
    this.subject = subject;
    this.column = column;
    // Named for the column, not the capture: Oracle refuses a second index on the same column, so
    // the next capture of the table has to take this one over.
    this.index =
        new TableName(
            table.schema(),
            dialect.foldCase(ReservedNames.capturePrefix(first, List.of("index", column)) + "_ix"));
    this.templates =
        new OracleTemplates(site)
            .of(subject)
            .with(
                Map.of(
                    "index", site.table(index),
                    "index_name", dialect.literal(index.name()),
                    "column", dialect.identifier(column),
                    "column_name", dialect.literal(column)));
  }

  /** The index, in the modes that can have one, whether or not it is wanted now. */
  static Optional<OracleStampIndex> of(InstallContext site, TableToCapture subject) {
    return subject
        .searchedColumn(site.dialect())
        .map(name -> new OracleStampIndex(site, subject, name));
  }

  CaptureObject object() {
    return new CaptureObject(CaptureObject.Kind.INDEX, subject.table().name(), index.name());
  }

  /**
   * One changeset for both answers to {@code --no-index}, so that the option can go back and forth.
   */
  ChangeSet changeSet() {
    TableName table = subject.table().name();
    String id = subject.changeSetId("index");
    Ddl drop =
        new OracleDropStatements(site, subject.captureName(), table).dropObjects(List.of(object()));
    if (!subject.options().indexed()) {
      return ChangeSet.of(id, "Keep " + column + " of " + table + " unindexed", drop, null)
          .runOnChange();
    }
    Ddl create =
        OracleTemplates.block(
            templates.load("index").with("unusable", templates.sql("unusable-index")));
    return ChangeSet.of(
            id,
            "Index "
                + column
                + " of "
                + table
                + ": online where the edition allows, LOCAL if it is partitioned",
            create,
            drop)
        .runOnChange();
  }

  String note() {
    return subject.options().indexed()
        ? "Adds an index on "
            + column
            + " unless there is one. It is built while writes go on, except on Standard Edition, where they wait for it."
        : column + " is not indexed, so each pull scans the table.";
  }

  Optional<String> drift() {
    Session session = site.requireSession();
    Sql find =
        Sql.of(
            "SELECT 1 FROM all_indexes i WHERE i.owner = %s AND i.index_name = %s",
            Sql.bind(index.schema()), Sql.bind(index.name()));
    if (session.first(find, row -> true).isEmpty()) {
      // The application's own column may have an index of the application's own.
      return subject.options().indexed() && subject.stampsTime()
          ? Optional.of("index " + index.name() + " is missing")
          : Optional.empty();
    }
    return subject.options().indexed()
        ? session.first(
            templates.sql("unusable-index"), row -> "index " + index.name() + " is unusable")
        : Optional.of("index " + index.name() + " is no longer wanted");
  }
}
