package io.deltamark.core.postgresql;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.session.SessionLease;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.ArrayList;
import java.util.List;

/** SET LOCAL statements, which are safe behind a pooler. None of them takes a snapshot. */
public final class TransactionLocalSettings {
  private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 17;

  private TransactionLocalSettings() {}

  /** For work of any length that reads or writes values as text. */
  public static Sql exactValues(Session session) {
    return SqlTemplate.load(TransactionLocalSettings.class, "exact-values")
        .with("no_timeouts", noTimeouts(session))
        .render();
  }

  /**
   * Lifts the limits that a role or database sets for an application's short transactions. A leased
   * session keeps a limit on idleness, which its heartbeats satisfy.
   */
  public static Sql noTimeouts(Session session) {
    List<Sql> settings = new ArrayList<>(List.of(disableTimeout("statement")));
    settings.add(
        session
            .lease()
            .map(SessionLease::transactionLimitSql)
            .orElse(disableTimeout("idle_in_transaction_session")));
    if (session.majorVersion() >= FIRST_WITH_TRANSACTION_TIMEOUT) {
      settings.add(disableTimeout("transaction"));
    }
    return Sql.join(";\n", settings);
  }

  private static Sql disableTimeout(String limit) {
    return Sql.of("SET LOCAL " + limit + "_timeout = 0");
  }
}
