package io.deltamark.bench.internal.workload;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** Runs one prepared statement many times. */
final class RepeatedStatements {
  static final int SIZE = 100;

  private RepeatedStatements() {}

  /** Gives a statement the values of its run with this index. */
  interface Binder {
    void bind(PreparedStatement statement, int index) throws SQLException;
  }

  /** Each run on its own, in autocommit. */
  static void oneByOne(Session session, Sql sql, int count, Binder binder) {
    try (PreparedStatement statement = session.prepare(sql)) {
      for (int i = 0; i < count; i++) {
        binder.bind(statement, i);
        statement.executeUpdate();
      }
    } catch (SQLException e) {
      throw session.translate(e);
    }
  }

  /** In JDBC batches: one for each statement in turn, and then a commit. */
  static void batched(Session session, List<Sql> statements, int count, Binder binder) {
    session.begin();
    try {
      for (int first = 0; first < count; first += SIZE) {
        for (Sql sql : statements) {
          try (PreparedStatement statement = session.prepare(sql)) {
            for (int i = first; i < Math.min(count, first + SIZE); i++) {
              binder.bind(statement, i);
              statement.addBatch();
            }
            statement.executeBatch();
          }
        }
        session.connection().commit();
      }
    } catch (SQLException e) {
      throw session.translate(e);
    } finally {
      session.rollback();
    }
  }
}
