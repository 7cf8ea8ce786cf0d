package io.deltamark.core.mysql;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.ServerSession;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/**
 * The server's thread behind a connection.
 *
 * @param timeouts the session's own limits on waiting for its client, in seconds, by name
 */
record MysqlServerSession(
    long id, String server, Instant seenAt, Map<String, Long> timeouts, BooleanSupplier reconnected)
    implements ServerSession {
  private static final Pattern STARTING =
      Pattern.compile("(?i)starting|checking permissions|opening tables?");
  private static final String SEND_TIMEOUT = "net_write_timeout";
  private static final List<String> TIMEOUTS = List.of(SEND_TIMEOUT, "wait_timeout");

  /** Where one of these is not 0, it takes the place of {@code wait_timeout}. */
  private static final List<String> MARIADB_TIMEOUTS =
      List.of(
          "idle_transaction_timeout",
          "idle_readonly_transaction_timeout",
          "idle_write_transaction_timeout");

  static MysqlServerSession of(Session session) {
    boolean mariadb = MysqlDialect.isMariadb(session.dialect());
    List<String> names = new ArrayList<>(TIMEOUTS);
    if (mariadb) {
      names.addAll(MARIADB_TIMEOUTS);
    }
    BooleanSupplier reconnected = ReconnectDetector.watch(session);
    return session.one(
        Sql.of(
            "SELECT CONNECTION_ID(), CONCAT_WS(' ', @@hostname, @@port, %s), %s LIMIT 1",
            Sql.of(mariadb ? "@@server_id" : "@@server_uuid"),
            Sql.join(", ", names, name -> Sql.of("@@" + name))),
        row -> {
          Map<String, Long> timeouts = new TreeMap<>();
          for (int i = 0; i < names.size(); i++) {
            timeouts.put(names.get(i), row.getLong(i + 3));
          }
          timeouts.values().removeIf(seconds -> seconds == 0);
          return new MysqlServerSession(
              row.getLong(1), row.getString(2), Instant.now(), timeouts, reconnected);
        });
  }

  @Override
  public Optional<Duration> idleLimit() {
    return timeouts.entrySet().stream()
        .filter(timeout -> !timeout.getKey().equals(SEND_TIMEOUT))
        .map(timeout -> Duration.ofSeconds(timeout.getValue()))
        .min(Comparator.naturalOrder());
  }

  @Override
  public Activity activity(Session other, Duration waited) {
    if (!isSameServerRun(other)) {
      return Activity.ELSEWHERE;
    }
    Sql query =
        SqlTemplate.load(MysqlServerSession.class, "thread-activity")
            .with("id", Sql.number(id))
            .with("waited", Sql.number(waited.toSeconds()))
            .render();
    return other.one(query, row -> row.getBoolean(1)) ? Activity.WORKING : Activity.NOT_WORKING;
  }

  @Override
  public void terminate(Session other) {
    if (!isSameServerRun(other)) {
      return;
    }
    // MariaDB caches a table with broken triggers if a thread is killed while it opens the table.
    Backoff backoff =
        new Backoff(Duration.ofMillis(5), Duration.ofMillis(50), Duration.ofSeconds(1));
    Optional<String> state = state(other);
    while (state.filter(STARTING.asMatchPredicate()).isPresent() && backoff.pause()) {
      state = state(other);
    }
    if (state.isPresent()) {
      other.execute(Sql.of("KILL %s", Sql.number(id)));
    }
  }

  /** Empty once the thread is gone. */
  private Optional<String> state(Session other) {
    return other.first(
        Sql.of(
            "SELECT COALESCE(state, '') FROM information_schema.processlist WHERE id = %s",
            Sql.number(id)),
        row -> row.getString(1));
  }

  /** Thread ids are reused after a restart, so KILL could then hit an application's session. */
  private boolean isSameServerRun(Session other) {
    // Unlike nanoTime, the wall clock also counts the time for which this machine slept.
    long elapsed = Duration.between(seenAt, Instant.now()).toSeconds();
    return of(other).server().equals(server)
        && other.one(Sql.of("SHOW GLOBAL STATUS LIKE 'Uptime'"), row -> row.getLong(2)) >= elapsed;
  }

  @Override
  public IdleLimitSql idleLimitSql(Duration idle) {
    return new IdleLimitSql(
        Sql.EMPTY,
        setTimeouts(name -> idle.toSeconds()),
        setTimeouts(name -> requireNonNull(timeouts.get(name))));
  }

  private Sql setTimeouts(ToLongFunction<String> seconds) {
    Function<String, Sql> assignment = name -> Sql.of(name + " = " + seconds.applyAsLong(name));
    return Sql.of("SET %s", Sql.join(", ", timeouts.keySet(), assignment));
  }

  @Override
  public boolean wasReplaced() {
    return reconnected.getAsBoolean();
  }
}
