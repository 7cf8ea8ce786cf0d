package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.internal.values.StableHash;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The index that lets a pull find stamped rows, built without blocking writers. */
final class PostgresqlStampIndex {
  private final InstallContext site;
  private final TableToCapture subject;
  private final PostgresqlTableFacts facts;
  private final PostgresqlTemplates templates;
  private final TableName index;

  PostgresqlStampIndex(InstallContext site, TableToCapture subject, PostgresqlTableFacts facts) {
    this.site = site;
    this.subject = subject;
    this.facts = facts;
    this.templates = new PostgresqlTemplates(site);
    this.index = new TableName(subject.table().name().schema(), subject.captureName() + "_ix");
  }

  /** The index, in the modes that can have one, whether or not it is wanted now. */
  Optional<CaptureObject> object() {
    return column()
        .map(
            column ->
                new CaptureObject(CaptureObject.Kind.INDEX, subject.table().name(), index.name()));
  }

  boolean isWanted() {
    return subject.options().indexed()
        && column()
            .filter(c -> subject.stampsTime() || !facts.indexedColumns().contains(c))
            .isPresent();
  }

  Optional<String> column() {
    return subject.searchedColumn(site.dialect());
  }

  Optional<String> drift() {
    Optional<Boolean> valid = validity();
    if (!isWanted()) {
      return valid.map(any -> "index " + index.name() + " is no longer wanted");
    }
    return valid.orElse(false)
        ? Optional.empty()
        : Optional.of("index " + index.name() + (valid.isEmpty() ? " is missing" : " is invalid"));
  }

  List<ChangeSet> changeSets() {
    TableName table = subject.table().name();
    Ddl drop = Ddl.of(templates.load("drop-index", subject).render());
    if (!isWanted()) {
      return validity().isEmpty()
          ? List.of()
          : List.of(
              ChangeSet.of(
                  subject.changeSetId("no-index"), "Drop the index on " + table, drop, null));
    }
    List<ChangeSet> changeSets = new ArrayList<>();
    changeSets.add(
        ChangeSet.of(
                subject.changeSetId("index-leftover"),
                "Drop what an interrupted index build left on " + table,
                Ddl.of(templates.load("drop-invalid-index", subject).render()),
                null)
            .runAlways());
    if (!facts.partitioned()) {
      changeSets.addAll(concurrently("index", table, index.name(), drop));
      return changeSets;
    }
    // A partitioned index cannot be built concurrently, but it adopts its partitions' indexes.
    if (!validity().orElse(false)) {
      for (TableName leaf : facts.leaves()) {
        String hash = StableHash.hex(8, List.of(leaf.schema(), leaf.name()));
        // Another environment may have other partitions.
        Sql exists = Sql.of("SELECT count(%s)", templates.regclass(leaf));
        concurrently("index-" + hash, leaf, index.name() + "_" + hash, drop)
            .forEach(changeSet -> changeSets.add(changeSet.onlyIf(exists)));
      }
    }
    Sql adopt =
        index("partitioned-index", table, index.name())
            .with("index_oid", templates.regclass(index))
            .render();
    changeSets.add(
        ChangeSet.of(
            subject.changeSetId("index"),
            "Join the partitions' indexes into one on " + table,
            Ddl.of(adopt),
            drop));
    return changeSets;
  }

  private List<ChangeSet> concurrently(String step, TableName table, String name, Ddl drop) {
    Ddl create = Ddl.of(index("index", table, name).render());
    ChangeSet build =
        ChangeSet.of(
                subject.changeSetId(step),
                "Index the stamp of " + table + " while writes go on",
                create,
                drop)
            .outsideTransaction();
    if (!site.flyway()) {
      return List.of(build);
    }
    Ddl guard = Ddl.of(index("index-under-flyway", table, name).render());
    return List.of(
        ChangeSet.of(
            build.id() + "-flyway", "Keep Flyway's lock from hanging the next step", guard, null),
        build);
  }

  private SqlTemplate index(String template, TableName table, String name) {
    String column = column().orElseThrow();
    return templates
        .load(template, subject.captureName(), table)
        .with("index", site.dialect().identifier(name))
        .with("tablespace", site.tablespaceClause(subject))
        .with("column", site.dialect().identifier(column))
        .with("column_name", site.dialect().literal(column));
  }

  private Optional<Boolean> validity() {
    Session session = site.session();
    return session == null || column().isEmpty()
        ? Optional.empty()
        : session.first(
            templates
                .load("index-validity")
                .with("index_schema", Sql.bind(index.schema()))
                .with("index_name", Sql.bind(index.name()))
                .render(),
            row -> row.getBoolean(1));
  }
}
