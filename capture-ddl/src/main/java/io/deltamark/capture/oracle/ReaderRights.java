package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ChangeSet;
import io.deltamark.capture.internal.Ddl;
import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.CaptureObject;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a user needs to pull and to purge one table, and the changesets that grant it. */
final class ReaderRights {
  private final Site site;
  private final TableName table;
  private final List<Right> onLogs;
  private final List<Right> shared;
  private final List<Right> purgeOnLogs;
  private final List<Right> purgeShared;

  /** Privileges on one table, as GRANT spells them. */
  record Right(TableName table, List<String> privileges) {
    Sql grant(Dialect dialect, String user) {
      return Sql.of(
          "GRANT " + String.join(", ", privileges) + " ON %s TO %s",
          dialect.table(table),
          dialect.identifier(user));
    }
  }

  /** The rights for a table with these logs, by their stored names. */
  ReaderRights(Site site, TableName table, List<CaptureObject> logs) {
    this.site = site;
    this.table = site.written(table);
    this.onLogs = logs.stream().map(log -> own(log.name(), "SELECT", "UPDATE (batch)")).toList();
    this.shared =
        List.of(
            own(OwnNames.REGISTRY, "SELECT"),
            own(OwnNames.GRANTS, "SELECT"),
            own(OwnNames.COUNTER, "SELECT", "UPDATE"),
            own(OwnNames.BATCHES, "SELECT", "INSERT"),
            own(OwnNames.CONSUMERS, "SELECT", "INSERT", "UPDATE", "DELETE"));
    this.purgeOnLogs = logs.stream().map(log -> own(log.name(), "DELETE")).toList();
    this.purgeShared =
        List.of(own(OwnNames.REGISTRY, "UPDATE (purge_floor)"), own(OwnNames.BATCHES, "DELETE"));
  }

  private Right own(String name, String... privileges) {
    return new Right(
        new TableName(site.written(site.home()), site.dialect().fold(name)), List.of(privileges));
  }

  /** Lists the table's triggers in ALL_OBJECTS, whose times show that one was off for a while. */
  Right seeingTriggers() {
    return new Right(table, List.of("DEBUG"));
  }

  /** The rights without which a pull fails. */
  List<Right> all() {
    return Stream.of(List.of(new Right(table, List.of("SELECT"))), onLogs, shared)
        .flatMap(List::stream)
        .toList();
  }

  ChangeSet changeSet(Subject subject, String reader) {
    Dialect dialect = site.dialect();
    Templates templates =
        new Templates(site)
            .of(subject)
            .with(
                Map.of(
                    "reader_name",
                    dialect.literal(reader),
                    "registered_name",
                    dialect.literal(table.name()),
                    "only_reader",
                    Sql.of(" AND g.reader = %s", dialect.literal(reader))));
    List<Right> rights = new ArrayList<>(all());
    if (subject.mode().hasTriggers()) {
      rights.add(1, seeingTriggers());
    }
    Sql grants =
        statements(
            rights,
            reader,
            right -> Sql.of("EXECUTE IMMEDIATE q'[%s]';", right.grant(dialect, reader)));
    Function<Right, Sql> revoke =
        right ->
            Sql.of(
                "take_back(q'[REVOKE ALL ON %s FROM %s]');",
                dialect.table(right.table()), dialect.identifier(reader));
    return subject.grant(
        reader,
        table,
        Templates.block(templates.load("grant").with("grants", grants)),
        Templates.block(
            templates
                .load("revoke")
                .with("take_back_given", templates.sql("take-back-given"))
                .with("revoke_logs", statements(onLogs, reader, revoke))
                .with("revoke_shared", statements(shared, reader, revoke))));
  }

  /** What a purge needs beyond those. */
  List<Right> toPurge() {
    return Stream.concat(purgeOnLogs.stream(), purgeShared.stream()).toList();
  }

  ChangeSet purgeChangeSet(Subject subject, String purger) {
    Templates templates = purgeTemplates(new Templates(site).of(subject), purger);
    Sql grants =
        statements(
            toPurge(),
            purger,
            right -> Sql.of("EXECUTE IMMEDIATE q'[%s]';", right.grant(site.dialect(), purger)));
    Sql leaveTable =
        templates
            .load("revoke-purge-of-table")
            .with("revoke_logs", revokes(purgeOnLogs, purger))
            .render();
    return subject.grantPurge(
        purger,
        table,
        Templates.block(templates.load("grant-purge").with("grants", grants)),
        Templates.block(templates.load("revoke-purge").with("leave_table", leaveTable)));
  }

  /** For after a capture's removal, which takes the rights on its logs with it. */
  Ddl afterRemoval(String purger) {
    return Templates.block(
        purgeTemplates(new Templates(site), purger)
            .load("revoke-purge")
            .with("leave_table", Sql.EMPTY));
  }

  private Templates purgeTemplates(Templates templates, String purger) {
    return templates.with(
        Map.of(
            "reader_name", site.dialect().literal(purger),
            "purge_column", templates.sql("purge-column"),
            "revoke_shared", revokes(purgeShared, purger)));
  }

  // REVOKE takes no list of columns.
  private Sql revokes(List<Right> rights, String user) {
    return statements(
        rights,
        user,
        right ->
            Sql.of(
                "take_back(q'[REVOKE %s ON %s FROM %s]');",
                Sql.of(right.privileges().get(0).replaceFirst(" .*", "")),
                site.dialect().table(right.table()),
                site.dialect().identifier(user)));
  }

  // An owner cannot be granted rights on its own table, and both names may be properties.
  private Sql statements(List<Right> rights, String reader, Function<Right, Sql> statement) {
    Dialect dialect = site.dialect();
    List<String> owners = rights.stream().map(right -> right.table().schema()).distinct().toList();
    return owners.isEmpty()
        ? Sql.of("NULL;")
        : Sql.join(
            "\n",
            owners,
            owner ->
                Sql.of(
                    "IF %s <> %s THEN\n  %s\nEND IF;",
                    dialect.literal(reader),
                    dialect.literal(owner),
                    Sql.join(
                        "\n  ",
                        rights.stream()
                            .filter(right -> right.table().schema().equals(owner))
                            .toList(),
                        statement)));
  }
}
