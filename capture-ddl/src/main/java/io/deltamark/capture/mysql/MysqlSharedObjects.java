package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What all captures in one database share. */
final class MysqlSharedObjects {
  private static final List<Helper> HELPERS =
      List.of(
          new Helper(
              "catalog",
              "Shows a reader our triggers' checksums, foreign keys and InnoDB's table ids"),
          new Helper("run", "Runs DDL, unless its work is done already"),
          new Helper("alter", "Alters a table without blocking its writers"),
          new Helper(
              "verify",
              "Stops the changelog if a key column is not of the type that it was generated for"),
          new Helper(
              "activate",
              "Makes a capture current; a new generation resets its table for every consumer"),
          new Helper("revoke", "Takes back what readers were given for a capture"));

  private final InstallContext site;
  private final MysqlTemplates templates;

  private record Helper(String role, String purpose) {
    String name() {
      return "deltamark_" + role;
    }
  }

  MysqlSharedObjects(InstallContext site) {
    this.site = site;
    this.templates = new MysqlTemplates(site);
  }

  List<ChangeSet> changeSets() {
    List<ChangeSet> changeSets = new ArrayList<>();
    changeSets.add(
        ChangeSet.of(
            "deltamark-v1-registry",
            "The lists of captured tables, consumers, grants and batches",
            templates.script(templates.load("registry").render()),
            templates.script(templates.load("drop-registry").render())));
    // One that exists stays, because dropping it would drop the readers' right to call it.
    for (Helper helper : HELPERS) {
      changeSets.add(
          ChangeSet.of(
                  "deltamark-v1-" + helper.role(),
                  helper.purpose(),
                  create(helper),
                  Ddl.of(drop(helper)))
              .onlyIf(
                  templates
                      .load("procedure-missing")
                      .with("procedure", site.dialect().literal(helper.name()))
                      .render()));
    }
    return changeSets;
  }

  /** Creates the procedures that are not among these, as after a dump that left them out. */
  List<Ddl> restoreHelpers(Collection<String> present) {
    return HELPERS.stream()
        .filter(helper -> !present.contains(helper.name()))
        .map(this::create)
        .toList();
  }

  Ddl remove() {
    List<Sql> statements = new ArrayList<>(HELPERS.stream().map(this::drop).toList());
    statements.add(templates.load("drop-history").render());
    statements.add(templates.load("drop-registry").render());
    return templates.script(statements);
  }

  private Ddl create(Helper helper) {
    return templates.script(templates.load("helper-" + helper.role()).render());
  }

  private Sql drop(Helper helper) {
    return Sql.of("DROP PROCEDURE IF EXISTS %s", site.ownObject(helper.name()));
  }
}
