package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a user needs to pull and to purge one table, and the changesets that grant it. */
final class OracleGrants {
  private final InstallContext site;
  private final TableName table;
  private final List<TablePrivileges> onLogs;
  private final List<TablePrivileges> shared;
  private final List<TablePrivileges> purgeOnLogs;
  private final List<TablePrivileges> purgeShared;

  /** Privileges on one table, as GRANT spells them. */
  record TablePrivileges(TableName table, List<String> privileges) {
    Sql grant(Dialect dialect, String user) {
      return Sql.of(
          "GRANT " + String.join(", ", privileges) + " ON %s TO %s",
          dialect.table(table),
          dialect.identifier(user));
    }
  }

  /** The rights for a table with these logs, by their stored names. */
  OracleGrants(InstallContext site, TableName table, List<CaptureObject> logs) {
    this.site = site;
    this.table = site.inChangelog(table);
    this.onLogs = logs.stream().map(log -> own(log.name(), "SELECT", "UPDATE (batch)")).toList();
    this.shared =
        List.of(
            own(ReservedNames.REGISTRY, "SELECT"),
            own(ReservedNames.GRANTS, "SELECT"),
            own(ReservedNames.COUNTER, "SELECT", "UPDATE"),
            own(ReservedNames.BATCHES, "SELECT", "INSERT"),
            own(ReservedNames.CONSUMERS, "SELECT", "INSERT", "UPDATE", "DELETE"));
    this.purgeOnLogs = logs.stream().map(log -> own(log.name(), "DELETE")).toList();
    this.purgeShared =
        List.of(
            own(ReservedNames.REGISTRY, "UPDATE (purge_floor)"),
            own(ReservedNames.BATCHES, "DELETE"));
  }

  private TablePrivileges own(String name, String... privileges) {
    return new TablePrivileges(
        new TableName(site.inChangelog(site.home()), site.dialect().foldCase(name)),
        List.of(privileges));
  }

  /** Lists the table's triggers in ALL_OBJECTS, whose times show that one was off for a while. */
  TablePrivileges toSeeTriggers() {
    return new TablePrivileges(table, List.of("DEBUG"));
  }

  /** The rights without which a pull fails. */
  List<TablePrivileges> toPull() {
    return Stream.of(List.of(new TablePrivileges(table, List.of("SELECT"))), onLogs, shared)
        .flatMap(List::stream)
        .toList();
  }

  ChangeSet grantPull(TableToCapture subject, String reader) {
    Dialect dialect = site.dialect();
    OracleTemplates templates =
        new OracleTemplates(site)
            .of(subject)
            .with(
                Map.of(
                    "reader_name",
                    dialect.literal(reader),
                    "registered_name",
                    dialect.literal(table.name()),
                    "only_reader",
                    Sql.of(" AND g.reader = %s", dialect.literal(reader))));
    List<TablePrivileges> rights = new ArrayList<>(toPull());
    if (subject.mode().hasTriggers()) {
      rights.add(1, toSeeTriggers());
    }
    Sql grants =
        statements(
            rights,
            reader,
            right -> Sql.of("EXECUTE IMMEDIATE q'[%s]';", right.grant(dialect, reader)));
    Function<TablePrivileges, Sql> revoke =
        right ->
            Sql.of(
                "take_back(q'[REVOKE ALL ON %s FROM %s]');",
                dialect.table(right.table()), dialect.identifier(reader));
    return subject.grant(
        reader,
        table,
        OracleTemplates.block(templates.load("grant").with("grants", grants)),
        OracleTemplates.block(
            templates
                .load("revoke")
                .with("take_back_given", templates.sql("take-back-given"))
                .with("revoke_logs", statements(onLogs, reader, revoke))
                .with("revoke_shared", statements(shared, reader, revoke))));
  }

  /** What a purge needs beyond those. */
  List<TablePrivileges> toPurge() {
    return Stream.concat(purgeOnLogs.stream(), purgeShared.stream()).toList();
  }

  ChangeSet grantPurge(TableToCapture subject, String purger) {
    OracleTemplates templates = purgeTemplates(new OracleTemplates(site).of(subject), purger);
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
        OracleTemplates.block(templates.load("grant-purge").with("grants", grants)),
        OracleTemplates.block(templates.load("revoke-purge").with("leave_table", leaveTable)));
  }

  /** For after a capture's removal, which takes the rights on its logs with it. */
  Ddl afterRemoval(String purger) {
    return OracleTemplates.block(
        purgeTemplates(new OracleTemplates(site), purger)
            .load("revoke-purge")
            .with("leave_table", Sql.EMPTY));
  }

  private OracleTemplates purgeTemplates(OracleTemplates templates, String purger) {
    return templates.with(
        Map.of(
            "reader_name", site.dialect().literal(purger),
            "purge_column", templates.sql("purge-column"),
            "revoke_shared", revokes(purgeShared, purger)));
  }

  // REVOKE takes no list of columns.
  private Sql revokes(List<TablePrivileges> rights, String user) {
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
  private Sql statements(
      List<TablePrivileges> rights, String reader, Function<TablePrivileges, Sql> statement) {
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
