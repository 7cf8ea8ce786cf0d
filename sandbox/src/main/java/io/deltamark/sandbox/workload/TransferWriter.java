package io.deltamark.sandbox.workload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;

/** One session that runs transactions of random writes until it is told to stop. */
record TransferWriter(
    ConnectionSource connections,
    List<TransferTable> tables,
    TransferOptions options,
    SplittableRandom random,
    TransferCounters counters,
    CountDownLatch stop) {
  private static final int RECONNECT_PAUSE_MILLIS = 50;
  private static final int SLOW_ONE_IN = 5;
  private static final int ROLLBACK_ONE_IN = 10;

  void run() throws SQLException, InterruptedException {
    do {
      try (Connection connection = connections.open()) {
        connection.setAutoCommit(false);
        while (stop.getCount() > 0) {
          tryTransaction(connection);
        }
      } catch (SQLException e) {
        if (!options.reconnect() || WriterErrorKind.of(e) != WriterErrorKind.DISCONNECT) {
          throw e;
        }
      }
    } while (!stop.await(RECONNECT_PAUSE_MILLIS, MILLISECONDS));
  }

  private void tryTransaction(Connection connection) throws SQLException, InterruptedException {
    try {
      runTransaction(connection);
    } catch (SQLException e) {
      rollBackAfter(e, connection);
      if (WriterErrorKind.of(e) != WriterErrorKind.CONFLICT) {
        throw e;
      }
      counters.conflicts.incrementAndGet();
    } catch (InterruptedException | RuntimeException e) {
      // Oracle's driver commits on close.
      rollBackAfter(e, connection);
      throw e;
    }
  }

  private void runTransaction(Connection connection) throws SQLException, InterruptedException {
    TransferTransaction transaction = new TransferTransaction(connection);
    BalancedWrites writes = new BalancedWrites(random, tables, options.rows());
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      writes.makeOne(transaction);
    }
    if (random.nextInt(SLOW_ONE_IN) == 0) {
      var unused = stop.await(random.nextLong(options.slowest().toMillis() + 1), MILLISECONDS);
    }
    if (random.nextInt(ROLLBACK_ONE_IN) == 0) {
      connection.rollback();
    } else {
      connection.commit();
      counters.changes.addAndGet(transaction.changes());
      counters.commits.incrementAndGet();
    }
  }

  private static void rollBackAfter(Exception cause, Connection connection) throws SQLException {
    try {
      connection.rollback();
    } catch (SQLException e) {
      e.addSuppressed(cause);
      throw e;
    }
  }
}
