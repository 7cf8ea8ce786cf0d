package io.deltamark.sandbox.workload;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The row operations of one transaction, with a count of the changes that they make. */
final class TransferTransaction {
  private final Connection connection;
  private int changes;

  TransferTransaction(Connection connection) {
    this.connection = connection;
  }

  int changes() {
    return changes;
  }

  /** Locks a row and returns its amount, if it exists. */
  OptionalLong lock(TransferTable table, int row) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(table.lockSql())) {
      bind(statement, table.key(row));
      try (ResultSet found = statement.executeQuery()) {
        return found.next() ? OptionalLong.of(found.getLong(1)) : OptionalLong.empty();
      }
    }
  }

  void insert(TransferTable table, int row, long amount) throws SQLException {
    update(table.insertSql(), table.values(row, amount));
  }

  /** Adds to a row's amount, creating the row if need be. */
  void deposit(TransferTable table, int row, long amount) throws SQLException {
    if (amount != 0 && addToEach(table, List.of(row), amount) == 0) {
      insert(table, row, amount);
    }
  }

  /** Adds to those of the rows that exist, in one statement, and returns how many did. */
  int addToEach(TransferTable table, List<Integer> rows, long amount) throws SQLException {
    List<Object> values = keys(table, rows);
    values.add(0, amount);
    return update(table.addAmountSql(rows.size()), values);
  }

  void changeKey(TransferTable table, int from, int to) throws SQLException {
    update(table.changeKeySql(), keys(table, List.of(to, from)));
  }

  void delete(TransferTable table, List<Integer> rows) throws SQLException {
    if (!rows.isEmpty()) {
      update(table.deleteSql(rows.size()), keys(table, rows));
    }
  }

  CountedSavepoint savepoint() throws SQLException {
    return new CountedSavepoint(connection.setSavepoint(), changes);
  }

  void rollBackTo(CountedSavepoint counted) throws SQLException {
    connection.rollback(counted.savepoint());
    changes = counted.changes();
  }

  static void bind(PreparedStatement statement, List<Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  private int update(String sql, List<Object> values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      int rows = statement.executeUpdate();
      changes += rows;
      return rows;
    }
  }

  private static List<Object> keys(TransferTable table, List<Integer> rows) {
    List<Object> values = new ArrayList<>();
    rows.forEach(row -> values.addAll(table.key(row)));
    return values;
  }

  record CountedSavepoint(Savepoint savepoint, int changes) {}
}
