package io.deltamark.core.postgresql;

import io.deltamark.core.internal.session.ServerSession;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import org.postgresql.PGConnection;

/**
 * The server process behind a connection.
 *
 * @param seenAt the server's time, in epoch seconds. A later backend with the same id is another.
 * @param checksClients whether the server's platform can notice a closed socket during a query
 */
record PostgresqlServerSession(
    int pid,
    String server,
    BigDecimal seenAt,
    Optional<Duration> idleLimit,
    boolean isShared,
    boolean checksClients)
    implements ServerSession {

  static PostgresqlServerSession of(Session session) {
    return session.one(
        SqlTemplate.load(PostgresqlServerSession.class, "backend").render(),
        row ->
            new PostgresqlServerSession(
                row.getInt("pid"),
                row.getString("server"),
                row.getBigDecimal("seen_at"),
                Optional.of(Duration.ofMillis(row.getLong("idle_limit")))
                    .filter(limit -> !limit.isZero()),
                // A pooler reports a process id of its own to its clients.
                row.getInt("pid")
                    != session.connection().unwrap(PGConnection.class).getBackendPID(),
                row.getBoolean("checks_clients")));
  }

  @Override
  public Activity activity(Session other, Duration waited) {
    if (!of(other).server().equals(server)) {
      return Activity.ELSEWHERE;
    }
    Sql query =
        template("backend-activity")
            .with("shared", Sql.bind(isShared))
            .with("waited", Sql.bind(waited.toMillis()))
            .render();
    return other.one(query, row -> row.getBoolean(1)) ? Activity.WORKING : Activity.NOT_WORKING;
  }

  @Override
  public void terminate(Session other) {
    if (of(other).server().equals(server)) {
      other.forEach(template("end-backend").render(), row -> {});
    }
  }

  @Override
  public IdleLimitSql idleLimitSql(Duration idle) {
    Sql millis = Sql.number(idle.toMillis());
    SqlTemplate limits =
        template("idle-limits")
            .with("millis", millis)
            .with("check_millis", Sql.number(checksClients ? 500 : 0));
    Sql onTransaction = limits.with("scope", Sql.of("LOCAL")).render();
    Sql onSession =
        Sql.of(
            "SET idle_session_timeout = %s;\n%s",
            millis, limits.with("scope", Sql.of("SESSION")).render());
    return new IdleLimitSql(
        onTransaction, isShared ? Sql.EMPTY : onSession, template("reset-idle-limits").render());
  }

  private SqlTemplate template(String name) {
    return SqlTemplate.load(PostgresqlServerSession.class, name)
        .with("pid", Sql.bind(pid))
        .with("seen_at", Sql.bind(seenAt));
  }
}
