package io.deltamark.replicate.oracle;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.oracle.OracleDialect;
import io.deltamark.replicate.internal.engine.DiffReader;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.engine.ReplicationEngine;
import io.deltamark.replicate.internal.engine.TypeRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Serves Oracle. */
public final class OracleReplicationEngine implements ReplicationEngine {
  static SqlTemplate template(String name) {
    return SqlTemplate.load(OracleReplicationEngine.class, name);
  }

  @Override
  public boolean serves(Dialect dialect) {
    return dialect.id().equals(OracleDialect.ID);
  }

  @Override
  public TypeRules types(Dialect dialect) {
    return new OracleTypeRules(dialect);
  }

  @Override
  public MergeWriter writer(Session session) {
    return new OracleMergeWriter(session);
  }

  @Override
  public DiffReader reader(Session session) {
    return new OracleDiffReader(session);
  }

  @Override
  public Optional<Routine> calcDelta(Dialect dialect) {
    return Optional.of(
        new Routine(
            Stream.of("calc-delta-procedure", "calc-delta-function", "calc-delta-check")
                .map(name -> template(name).render())
                .toList(),
            List.of(
                Sql.of("DROP FUNCTION calc_delta_cursor"), Sql.of("DROP PROCEDURE calc_delta"))));
  }
}
