package io.deltamark.extract.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.MysqlDialect;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Session variables that are put back on close, since the connection may belong to a pool. */
public final class MysqlSessionSettings implements AutoCloseable {
  private final Session session;
  private final Map<String, Sql> before;

  private MysqlSessionSettings(Session session, Map<String, Sql> before) {
    this.session = session;
    this.before = before;
  }

  /** Sets the variables under which values travel exactly and in UTC, and then the given ones. */
  public static MysqlSessionSettings forExactValues(Session session, Map<String, String> more) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "time_zone",
                "'+00:00'",
                "sql_mode",
                "'ALLOW_INVALID_DATES'",
                "character_set_results",
                "utf8mb4",
                // Other values of these could truncate a result, or treat different keys as equal.
                "sql_select_limit",
                "18446744073709551615",
                "sql_big_selects",
                "1",
                "max_sort_length",
                "8192",
                MysqlDialect.isMariadb(session.dialect())
                    ? "max_statement_time"
                    : "max_execution_time",
                "0"));
    settings.putAll(more);
    return apply(session, settings);
  }

  /** Sets variables, each to an SQL expression. */
  static MysqlSessionSettings apply(Session session, Map<String, String> settings) {
    List<String> names = List.copyOf(settings.keySet());
    Map<String, Sql> before = new HashMap<>();
    if (!names.isEmpty()) {
      String variables = names.stream().map(name -> "@@" + name).collect(joining(", "));
      session.forEach(
          Sql.of("SELECT " + variables + " LIMIT 1"),
          row -> {
            for (int i = 0; i < names.size(); i++) {
              String value = row.getString(i + 1);
              boolean bare = value == null || value.matches("[0-9.]+");
              String text = String.valueOf(value);
              before.put(names.get(i), bare ? Sql.of(text) : session.dialect().literal(text));
            }
          });
      session.execute(set(names, name -> Sql.of(requireNonNull(settings.get(name)))));
    }
    return new MysqlSessionSettings(session, before);
  }

  private static Sql set(Collection<String> names, Function<String, Sql> value) {
    return Sql.of(
        "SET %s", Sql.join(", ", names, name -> Sql.of(name + " = %s", value.apply(name))));
  }

  @Override
  public void close() {
    try {
      if (!before.isEmpty()) {
        session.execute(set(before.keySet(), name -> requireNonNull(before.get(name))));
      }
    } catch (FailureException broken) {
      session.abort();
    }
    before.clear();
  }
}
