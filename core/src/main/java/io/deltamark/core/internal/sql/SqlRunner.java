package io.deltamark.core.internal.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs statements on one connection. All of them pass through {@link #call}. */
public interface SqlRunner {
  /** A use of the connection that gives a result. */
  interface Call<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  /** A use of the connection. */
  interface Action {
    void run() throws SQLException;
  }

  /** Reads the current row of a result. */
  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Takes in the current row of a result. */
  interface RowVisitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** The connection. Use it only inside {@link #call} or {@link #run}, or a hang goes unnoticed. */
  Connection connection();

  /** Uses the connection, and turns the driver's errors into Deltamark's. */
  <T extends @Nullable Object> T call(Call<T> call);

  default void run(Action action) {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  default void forEach(Sql query, RowVisitor visitor) {
    run(
        () -> {
          try (PreparedStatement statement = prepare(query);
              ResultSet rows = statement.executeQuery()) {
            while (call(rows::next)) {
              visitor.visit(rows);
            }
          }
        });
  }

  default <T> List<T> list(Sql query, RowMapper<T> mapper) {
    List<T> all = new ArrayList<>();
    forEach(query, row -> all.add(mapper.map(row)));
    return all;
  }

  default <T> Optional<T> first(Sql query, RowMapper<T> mapper) {
    return list(query, mapper).stream().findFirst();
  }

  /** The rows as a map that is sorted by key. */
  default <K extends Comparable<K>, V> Map<K, V> map(
      Sql query, RowMapper<K> key, RowMapper<V> value) {
    Map<K, V> all = new TreeMap<>();
    forEach(query, row -> all.put(key.map(row), value.map(row)));
    return all;
  }

  /** The row of a query that always gives one. */
  default <T> T one(Sql query, RowMapper<T> mapper) {
    return first(query, mapper)
        .orElseThrow(() -> new IllegalStateException("no row: " + query.text()));
  }

  /** Runs DML and returns its row count. */
  default int update(Sql dml) {
    return call(
        () -> {
          try (PreparedStatement statement = prepare(dml)) {
            return statement.executeUpdate();
          }
        });
  }

  /** Runs a statement unprepared, since a driver would take :NEW in a trigger for a parameter. */
  default void execute(Sql statement) {
    run(
        () -> {
          try (Statement plain = connection().createStatement()) {
            plain.setEscapeProcessing(false);
            plain.execute(statement.text());
          }
        });
  }

  /** A statement with its values bound, for the caller to close. */
  default PreparedStatement prepare(Sql sql) throws SQLException {
    PreparedStatement statement = connection().prepareStatement("/* deltamark */ " + sql.text());
    try {
      for (int i = 0; i < sql.parameters().size(); i++) {
        statement.setObject(i + 1, sql.parameters().get(i));
      }
      return statement;
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
  }
}
