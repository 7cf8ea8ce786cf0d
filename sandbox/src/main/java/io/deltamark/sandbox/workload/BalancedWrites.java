package io.deltamark.sandbox.workload;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Random writes that each keep the total. They hold at every isolation level, because each amount
 * comes from a locked row or an update count.
 */
final class BalancedWrites {
  private final SplittableRandom random;
  private final List<TransferTable> tables;
  private final int keys;

  BalancedWrites(SplittableRandom random, List<TransferTable> tables, int rows) {
    this.random = random;
    this.tables = tables;
    // Half of the keys start out free, for inserts and key changes.
    this.keys = 2 * rows;
  }

  void makeOne(TransferTransaction transaction) throws SQLException {
    int side = random.nextInt(2);
    TransferTable table = tables.get(side);
    TransferTable other = tables.get(1 - side);
    switch (random.nextInt(10)) {
      case 0 -> changeKey(transaction, table);
      case 1 -> delete(transaction, table, List.of(row()), other);
      case 2 -> delete(transaction, table, neighbours(), other);
      case 3 -> deleteAndReinsert(transaction, table, other);
      case 4 -> updateSeveral(transaction, table, other);
      case 5 -> rollBackToSavepoint(transaction, table, other);
      default -> transfer(transaction, table, other);
    }
  }

  private void transfer(TransferTransaction transaction, TransferTable from, TransferTable to)
      throws SQLException {
    long amount = amount();
    transaction.deposit(from, row(), -amount);
    transaction.deposit(to, row(), amount);
  }

  private void changeKey(TransferTransaction transaction, TransferTable table) throws SQLException {
    int from = row();
    int to = row();
    if (transaction.lock(table, to).isEmpty()) {
      transaction.changeKey(table, from, to);
    }
  }

  private void delete(
      TransferTransaction transaction, TransferTable table, List<Integer> rows, TransferTable heir)
      throws SQLException {
    List<Integer> locked = new ArrayList<>();
    long sum = 0;
    for (int row : rows) {
      OptionalLong amount = transaction.lock(table, row);
      if (amount.isPresent()) {
        locked.add(row);
        sum += amount.getAsLong();
      }
    }
    transaction.deposit(heir, row(), sum);
    transaction.delete(table, locked);
  }

  private void deleteAndReinsert(
      TransferTransaction transaction, TransferTable table, TransferTable other)
      throws SQLException {
    int row = row();
    OptionalLong held = transaction.lock(table, row);
    if (held.isPresent()) {
      long amount = amount();
      transaction.delete(table, List.of(row));
      transaction.insert(table, row, held.getAsLong() - amount);
      transaction.deposit(other, row(), amount);
    }
  }

  private void updateSeveral(
      TransferTransaction transaction, TransferTable table, TransferTable other)
      throws SQLException {
    long amount = amount();
    int updated = transaction.addToEach(table, neighbours(), amount);
    transaction.deposit(other, row(), -amount * updated);
  }

  /** The undone part breaks the total, so it shows if it leaks. The rest is a subtransaction. */
  private void rollBackToSavepoint(
      TransferTransaction transaction, TransferTable table, TransferTable other)
      throws SQLException {
    TransferTransaction.CountedSavepoint mark = transaction.savepoint();
    transaction.deposit(table, row(), amount());
    transaction.delete(other, List.of(row()));
    transaction.rollBackTo(mark);
    transfer(transaction, table, other);
  }

  private int row() {
    return random.nextInt(keys);
  }

  private List<Integer> neighbours() {
    int first = row();
    return IntStream.range(first, Math.min(keys, first + random.nextInt(2, 9))).boxed().toList();
  }

  private long amount() {
    return random.nextLong(1, 1_000);
  }
}
