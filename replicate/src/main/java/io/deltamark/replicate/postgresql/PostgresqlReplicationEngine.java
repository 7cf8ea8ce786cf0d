package io.deltamark.replicate.postgresql;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.postgresql.PostgresqlDialect;
import io.deltamark.core.postgresql.TransactionLocalSettings;
import io.deltamark.replicate.internal.engine.DiffReader;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.engine.ReplicationEngine;
import io.deltamark.replicate.internal.engine.TypeRules;
import java.util.List;
import java.util.Optional;

/** Serves PostgreSQL. */
public final class PostgresqlReplicationEngine implements ReplicationEngine {
  /** For a transaction that compares or merges many rows. */
  static Sql settings(Session session) {
    return Sql.of(
        "%s;\nSET LOCAL work_mem = '64MB'", TransactionLocalSettings.exactValues(session));
  }

  static SqlTemplate template(String name) {
    return SqlTemplate.load(PostgresqlReplicationEngine.class, name);
  }

  @Override
  public boolean serves(Dialect dialect) {
    return dialect.id().equals(PostgresqlDialect.ID);
  }

  @Override
  public TypeRules types(Dialect dialect) {
    return new PostgresqlTypeRules(dialect);
  }

  @Override
  public MergeWriter writer(Session session) {
    return new PostgresqlMergeWriter(session);
  }

  @Override
  public DiffReader reader(Session session) {
    return new PostgresqlDiffReader(session);
  }

  @Override
  public Optional<Routine> calcDelta(Dialect dialect) {
    return Optional.of(
        new Routine(
            List.of(template("calc-delta-function").render()),
            List.of(
                Sql.of("DROP FUNCTION IF EXISTS calc_delta(text, text, text, text, boolean)"))));
  }
}
