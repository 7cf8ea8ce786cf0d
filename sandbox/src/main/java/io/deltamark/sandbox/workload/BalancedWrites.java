package io.deltamark.sandbox.workload;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Random writes that each leave the total unchanged. This holds at every isolation level, because
 * each amount comes from a locked row or an update count.
 */
record BalancedWrites(SplittableRandom random, List<TransferTable> tables, int initialRows) {

  void makeOne(TransferTransaction transaction) throws SQLException {
    int side = random.nextInt(2);
    TransferTable table = tables.get(side);
    TransferTable other = tables.get(1 - side);
    switch (random.nextInt(10)) {
      case 0 -> changeKey(transaction, table);
      case 1 -> delete(transaction, table, List.of(randomRow()), other);
      case 2 -> delete(transaction, table, adjacentRows(), other);
      case 3 -> deleteAndReinsert(transaction, table, other);
      case 4 -> updateSeveral(transaction, table, other);
      case 5 -> rollBackToSavepoint(transaction, table, other);
      default -> transfer(transaction, table, other);
    }
  }

  private void transfer(TransferTransaction transaction, TransferTable from, TransferTable to)
      throws SQLException {
    long amount = randomAmount();
    transaction.deposit(from, randomRow(), -amount);
    transaction.deposit(to, randomRow(), amount);
  }

  private void changeKey(TransferTransaction transaction, TransferTable table) throws SQLException {
    int from = randomRow();
    int to = randomRow();
    if (transaction.lock(table, to).isEmpty()) {
      transaction.changeKey(table, from, to);
    }
  }

  private void delete(
      TransferTransaction transaction,
      TransferTable table,
      List<Integer> rows,
      TransferTable recipient)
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
    transaction.deposit(recipient, randomRow(), sum);
    transaction.delete(table, locked);
  }

  private void deleteAndReinsert(
      TransferTransaction transaction, TransferTable table, TransferTable other)
      throws SQLException {
    int row = randomRow();
    OptionalLong held = transaction.lock(table, row);
    if (held.isPresent()) {
      long amount = randomAmount();
      transaction.delete(table, List.of(row));
      transaction.insert(table, row, held.getAsLong() - amount);
      transaction.deposit(other, randomRow(), amount);
    }
  }

  private void updateSeveral(
      TransferTransaction transaction, TransferTable table, TransferTable other)
      throws SQLException {
    long amount = randomAmount();
    int updated = transaction.addToEach(table, adjacentRows(), amount);
    transaction.deposit(other, randomRow(), -amount * updated);
  }

  /**
   * The rolled-back writes change the total, so a copy that includes them is detected. The transfer
   * after them runs in a subtransaction.
   */
  private void rollBackToSavepoint(
      TransferTransaction transaction, TransferTable table, TransferTable other)
      throws SQLException {
    TransferTransaction.CountedSavepoint savepoint = transaction.savepoint();
    transaction.deposit(table, randomRow(), randomAmount());
    transaction.delete(other, List.of(randomRow()));
    transaction.rollBackTo(savepoint);
    transfer(transaction, table, other);
  }

  /** Half of the keys start out free, for inserts and key changes. */
  private int keys() {
    return 2 * initialRows;
  }

  private int randomRow() {
    return random.nextInt(keys());
  }

  private List<Integer> adjacentRows() {
    int first = randomRow();
    return IntStream.range(first, Math.min(keys(), first + random.nextInt(2, 9))).boxed().toList();
  }

  private long randomAmount() {
    return random.nextLong(1, 1_000);
  }
}
