package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.core.Finding;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.mode.ModeDefinition;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.postgresql.PostgresqlDictionary;
import io.deltamark.core.postgresql.UnavailableFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What one role lacks for pulling and purging, each with the least GRANT that gives it. */
final class PostgresqlPrivilegeCheck {
  /** The functions and views of {@code pg_catalog} for which a pull has no substitute. */
  private static final List<String> CATALOG =
      List.of(
          "pg_amop",
          "pg_attrdef",
          "pg_attribute",
          "pg_backend_pid",
          "pg_blocking_pids",
          "pg_class",
          "pg_collation_actual_version",
          "pg_constraint",
          "pg_database",
          "pg_depend",
          "pg_enum",
          "pg_get_expr",
          "pg_index",
          "pg_inherits",
          "pg_is_in_recovery",
          "pg_locks",
          "pg_namespace",
          "pg_operator",
          "pg_partition_root",
          "pg_postmaster_start_time",
          "pg_proc",
          "pg_range",
          "pg_relation_filenode",
          "pg_trigger",
          "pg_type",
          "pg_type_is_visible",
          "txid_current",
          "txid_current_snapshot",
          "txid_snapshot_xmax",
          "txid_snapshot_xmin",
          "txid_status");

  private static final List<String> CATALOG_FOR_CLOCK =
      List.of("pg_stat_activity", "pg_stat_get_activity", "pg_last_xact_replay_timestamp");

  private final Session session;
  private final PostgresqlTemplates templates;
  private final String role;

  PostgresqlPrivilegeCheck(InstallContext site, String role) {
    this.session = site.requireSession();
    this.templates = new PostgresqlTemplates(site);
    this.role = role;
  }

  /** What the server withholds from every pull of this role. */
  List<Finding> checkServer() {
    List<Finding> findings = new ArrayList<>(catalog(CATALOG));
    if (findings.isEmpty()) {
      findings.addAll(UnavailableFunctions.find(session, role).warnings());
    }
    return findings;
  }

  /** Likewise for a role that is not logged in. One that does not exist is reported elsewhere. */
  List<Finding> checkServerAndLogin() {
    List<Finding> findings = new ArrayList<>();
    session.forEach(
        forRole(templates.load("check-login")),
        row -> {
          findings.addAll(checkServer());
          if (row.getBoolean("shut_out")) {
            findings.add(
                Finding.warning(
                    role, "it may not connect to this database", "Run: " + row.getString("fix")));
          }
        });
    return findings;
  }

  /** What pulls in this mode need beyond that. */
  List<Finding> checkMode(ModeDefinition mode) {
    return mode.readsByTime() ? catalog(CATALOG_FOR_CLOCK) : List.of();
  }

  private List<Finding> catalog(List<String> names) {
    return session.list(
        forRole(templates.load("check-catalog").with("names", templates.textArray(names))),
        row ->
            Finding.problem(
                role,
                "it may not use " + row.getString("name") + ", which a pull needs",
                "Run: " + row.getString("fix")));
  }

  List<String> grantsToPull(Capture capture) {
    return grants("check-pull", capture);
  }

  List<String> grantsToNameConsumer(Capture capture) {
    return grants("check-consumers", capture);
  }

  /** All that is missing of what {@code --grant-to} gives. */
  List<String> grantsOfReader(Capture capture) {
    return Stream.concat(grantsToPull(capture).stream(), grantsToNameConsumer(capture).stream())
        .toList();
  }

  List<String> grantsToPurge(Capture capture) {
    return grants("check-purge", capture);
  }

  private List<String> grants(String template, Capture capture) {
    return session.list(
        forRole(
            templates
                .load(template, capture.name(), capture.table())
                .with("chosen", PostgresqlDictionary.tablesQuery(List.of(capture.table())))),
        row -> row.getString(1));
  }

  private Sql forRole(SqlTemplate query) {
    return query.with("role", Sql.of("%s::name", Sql.bind(role))).render();
  }
}
