package io.deltamark.bench.postgresql;

import io.deltamark.bench.internal.result.WriteCounts;
import io.deltamark.bench.internal.scratch.BenchDialect;
import io.deltamark.bench.internal.scratch.SlashSeparatedScript;
import io.deltamark.bench.internal.scratch.VariantTriggers;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.postgresql.PostgresqlDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.postgresql.PGConnection;

/** The benchmark on PostgreSQL. */
public final class PostgresqlBenchDialect implements BenchDialect {
  private static final String LOCK = "hashtext('" + OWN_SCHEMA + "')";

  @Override
  public boolean serves(Dialect dialect) {
    return dialect.id().equals(PostgresqlDialect.ID);
  }

  @Override
  public String requiredRights(boolean readsUserTables) {
    return "CREATE on the database" + (readsUserTables ? ", and SELECT on your tables" : "");
  }

  @Override
  public void actAsApplication(Session session) {
    // The driver's default. Planning each statement anew would make the triggers look cheaper.
    try {
      session.connection().unwrap(PGConnection.class).setPrepareThreshold(5);
    } catch (SQLException e) {
      throw session.translate(e);
    }
  }

  @Override
  public boolean tryLock(Session guard) {
    return guard.one(Sql.of("SELECT pg_try_advisory_lock(" + LOCK + ")"), row -> row.getBoolean(1));
  }

  @Override
  public void unlock(Session guard) {
    guard.execute(Sql.of("SELECT pg_advisory_unlock(" + LOCK + ")"));
  }

  @Override
  public void createScratch(Session session) {
    Optional<String> publication =
        session.first(
            Sql.of("SELECT pubname FROM pg_catalog.pg_publication WHERE puballtables"),
            row -> row.getString(1));
    if (publication.isPresent()) {
      throw new RefusedException(
          "publication " + publication.get(),
          "it covers all tables, and its subscribers would stop at the scratch tables' rows",
          "Run the benchmark on a copy of the database");
    }
    session.execute(Sql.of("CREATE SCHEMA " + OWN_SCHEMA));
    SlashSeparatedScript.run(session, template("close-schema").with("schema", Sql.of(OWN_SCHEMA)));
  }

  @Override
  public void dropScratch(Session session) {
    session.execute(Sql.of("DROP SCHEMA IF EXISTS " + OWN_SCHEMA + " CASCADE"));
    PgqTriggers.dropQueues(session);
  }

  @Override
  public OptionalLong logPosition(List<Session> writers) {
    return writers
        .get(0)
        .one(
            Sql.of("SELECT pg_current_wal_insert_lsn() - '0/0'"),
            row -> OptionalLong.of(row.getLong(1)));
  }

  @Override
  public Optional<UpdateCounts> updateCounts(List<Session> writers, TableName table) {
    writers.forEach(writer -> writer.execute(template("publish-counts").render()));
    return writers
        .get(0)
        .first(
            catalogQuery("update-counts", table).render(),
            row -> new UpdateCounts(row.getLong(1), row.getLong(2)));
  }

  @Override
  public Optional<WriteCounts> writeCounts(Session session, TableName table) {
    return session.first(
        template("write-counts").with("family", catalogQuery("family", table).render()).render(),
        WriteCounts::read);
  }

  @Override
  public String statisticsAdvice() {
    return "Turn track_counts on.";
  }

  @Override
  public List<String> copyStructure(Session session, Table original, TableName copy) {
    // No defaults or checks: they could advance the application's sequences, or run its functions.
    session.execute(
        Sql.of(
            "CREATE TABLE %s (LIKE %s INCLUDING INDEXES INCLUDING STORAGE)",
            session.dialect().table(copy), session.dialect().table(original.name())));
    return original.columns().stream().map(Column::name).toList();
  }

  @Override
  public String stampColumn(CaptureMode mode) {
    return mode == CaptureMode.STAMP ? ReservedNames.WRITER : ReservedNames.MODIFIED_AT;
  }

  @Override
  public Optional<VariantTriggers.Factory> pgqInstaller(Session session, boolean ownServer) {
    return PgqTriggers.isUsable(session, ownServer)
        ? Optional.of(PgqTriggers::new)
        : Optional.empty();
  }
}
