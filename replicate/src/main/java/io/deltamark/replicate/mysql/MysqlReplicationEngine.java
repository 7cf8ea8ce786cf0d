package io.deltamark.replicate.mysql;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.replicate.internal.engine.DiffReader;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.engine.ReplicationEngine;
import io.deltamark.replicate.internal.engine.TypeRules;

/** Serves MariaDB and MySQL. */
public final class MysqlReplicationEngine implements ReplicationEngine {
  @Override
  public boolean serves(Dialect dialect) {
    return dialect instanceof MysqlDialect;
  }

  @Override
  public TypeRules types(Dialect dialect) {
    return new MysqlTypeRules(dialect);
  }

  @Override
  public MergeWriter writer(Session session) {
    return new MysqlMergeWriter(session);
  }

  @Override
  public DiffReader reader(Session session) {
    return new MysqlDiffReader(session);
  }
}
