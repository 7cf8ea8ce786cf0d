package io.deltamark.capture.internal.ddl;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The database and schema that DDL is written for.
 *
 * @param home the schema of Deltamark's own objects
 * @param session null when generating with no database
 * @param spelling see {@link #inChangelog}
 * @param flyway whether Flyway will run the DDL
 */
public record InstallContext(
    Dialect dialect,
    String home,
    @Nullable Session session,
    UnaryOperator<String> spelling,
    boolean flyway) {
  public InstallContext(Dialect dialect, String home, @Nullable Session session) {
    this(dialect, home, session, UnaryOperator.identity(), false);
  }

  /** The session, for work that is only ever asked of a live database. */
  public Session requireSession() {
    return requireNonNull(session, "no database");
  }

  /**
   * A schema's name as a changeset must have it. For Liquibase it is a stand-in that later becomes
   * a property, so a query cannot use it.
   */
  public String inChangelog(String schema) {
    return spelling.apply(schema);
  }

  public TableName inChangelog(TableName table) {
    return new TableName(inChangelog(table.schema()), table.name());
  }

  /** A table as a changeset must name it. */
  public Sql table(TableName table) {
    return dialect.table(inChangelog(table));
  }

  /** One of Deltamark's objects in the home schema, as a changeset must name it. */
  public Sql ownObject(String name) {
    return dialect.reservedObject(inChangelog(home), name);
  }

  /** This context with real schema names, for queries. */
  public InstallContext withRealNames() {
    return new InstallContext(dialect, home, session);
  }

  /** This context with one name for all schemas, for hashes that must not depend on them. */
  public InstallContext withAnonymousSchemas() {
    return new InstallContext(dialect, home, session, schema -> "schema", flyway);
  }

  /** The TABLESPACE clause, with a space before it; empty if none was chosen. */
  public Sql tablespaceClause(TableToCapture toCapture) {
    return toCapture
        .options()
        .tablespace()
        .map(name -> Sql.of(" TABLESPACE %s", dialect.identifier(name)))
        .orElse(Sql.EMPTY);
  }
}
