package io.deltamark.core.mysql;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;

/** Whether a server is a replica, as far as a user with no special right can tell. */
public final class ReplicaStatus {
  private ReplicaStatus() {}

  public static boolean isReadOnly(Session session) {
    return !session.one(Sql.of("SELECT @@read_only"), row -> row.getString(1)).matches("0|OFF");
  }

  /** Whether replication is running. MySQL tells only a user who may see its threads. */
  public static boolean isApplying(Session session) {
    if (MysqlDialect.isMariadb(session.dialect())) {
      Sql status = Sql.of("SHOW GLOBAL STATUS LIKE 'Slaves_running'");
      return session.first(status, row -> !row.getString(2).equals("0")).orElse(false);
    }
    Sql threads =
        Sql.of(
            "SELECT 1 FROM information_schema.processlist WHERE user = 'system user' AND command IN ('Connect', 'Query') LIMIT 1");
    return session.first(threads, row -> true).isPresent();
  }
}
