package io.deltamark.replicate.internal.engine;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.DialectRole;
import io.deltamark.core.internal.Dialects;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** One database's three roles. Found as a service. */
public interface ReplicationEngine extends DialectRole {
  static ReplicationEngine of(Dialect dialect) {
    return Dialects.role(ReplicationEngine.class, dialect);
  }

  TypeRules types(Dialect dialect);

  /** Sets the session up for writing, until the result is closed. */
  MergeWriter writer(Session session);

  /** The SQL for comparing. It changes nothing in the session before {@link DiffReader#begin}. */
  DiffReader reader(Session session);

  /** The routine {@code calc_delta}, where the database has cursors to return. */
  default Optional<Routine> calcDelta(Dialect dialect) {
    return Optional.empty();
  }

  /** The statements that create a routine, and those that drop it. */
  record Routine(List<Sql> create, List<Sql> drop) {}
}
