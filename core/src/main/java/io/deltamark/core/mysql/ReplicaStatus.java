package io.deltamark.core.mysql;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;

/** Whether a server is a replica, as far as a user with no special right can tell. */
public final class ReplicaStatus {
  private ReplicaStatus() {}

  public static boolean isReadOnly(Session session) {
    return !session.one(Sql.of("SELECT @@read_only"), row -> row.getString(1)).matches("0|OFF");
  }

  /**
   * Whether it applies another server's changes now. MySQL tells only those who may see its
   * threads.
   */
  public static boolean isApplying(Session session) {
    if (MysqlDialect.isMariadb(session.dialect())) {
      return session
          .first(
              Sql.of("SHOW GLOBAL STATUS LIKE 'Slaves_running'"),
              row -> !row.getString(2).equals("0"))
          .orElse(false);
    }
    return session
        .first(
            Sql.of(
                "SELECT 1 FROM information_schema.processlist WHERE user = 'system user' AND command IN ('Connect', 'Query') LIMIT 1"),
            row -> true)
        .isPresent();
  }
}
