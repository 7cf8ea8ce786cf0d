package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the publications that would send Deltamark's tables or columns. A subscriber stops
 * replicating at the first row of a table or column that it lacks.
 */
final class PublicationCheck {
  private static final int FIRST_VERSION_TO_PUBLISH_SCHEMAS = 15;

  private final InstallContext context;
  private final List<Finding> ofHome = new ArrayList<>();
  private boolean subscribed;

  PublicationCheck(InstallContext context) {
    this.context = context;
    Session session = context.requireSession();
    session.forEach(
        new PostgresqlTemplates(context)
            .with("publishes_schema", publishesSchema(session, "h.oid"))
            .sql("publications-of-home"),
        row -> {
          subscribed = row.getBoolean("subscribed");
          ofHome.add(
              Finding.warning(
                  "publication " + row.getString("pubname"),
                  "it publishes all tables"
                      + (row.getBoolean("puballtables") ? "" : " of schema " + context.home())
                      + ", so a subscriber that lacks Deltamark's stops replicating",
                  "Create them on the subscribers too, or publish a list of tables"));
        });
  }

  /** An array of the publications that would send a new column of a table or of its partitions. */
  static Sql publicationsOf(Session session, Sql oid) {
    return SqlTemplate.load(PublicationCheck.class, "publications-of-table")
        .with("table_oid", oid)
        .with("publishes_schema", publishesSchema(session, "m.relnamespace"))
        .render();
  }

  private static Sql publishesSchema(Session session, String schemaOid) {
    return session.majorVersion() < FIRST_VERSION_TO_PUBLISH_SCHEMAS
        ? Sql.of("false")
        : Sql.of(
            "EXISTS (SELECT FROM pg_catalog.pg_publication_namespace s WHERE s.pnpubid = p.oid AND s.pnnspid = %s)",
            Sql.of(schemaOid));
  }

  /** The warnings about publications that send Deltamark's own tables. */
  List<Finding> homeWarnings() {
    return ofHome;
  }

  /** The warning about publications that send a table's stamp columns, if there are any. */
  static List<Finding> stampWarnings(TableToCapture toCapture, List<String> publications) {
    String problem =
        "it is in publication "
            + String.join(" and publication ", publications)
            + ", so a subscriber that lacks the stamp columns stops replicating";
    String fix = "Add them there first, or use --mode log";
    return toCapture.stampsTime() && !publications.isEmpty()
        ? List.of(Finding.warning(toCapture.tableName(), problem, fix))
        : List.of();
  }

  /** The warnings that concern a column or table that this capture has yet to add. */
  List<Finding> hazards(TableToCapture toCapture, List<String> publications) {
    List<Finding> hazards = new ArrayList<>();
    if (toCapture.stampColumns().stream()
        .anyMatch(name -> toCapture.table().find(name).isEmpty())) {
      hazards.addAll(stampWarnings(toCapture, publications));
    }
    String table = toCapture.mode().hasTriggers() ? toCapture.keyLogName() : ReservedNames.REGISTRY;
    if (subscribed
        && !context.requireSession().dictionary().exists(new TableName(context.home(), table))) {
      hazards.addAll(ofHome);
    }
    return hazards;
  }
}
