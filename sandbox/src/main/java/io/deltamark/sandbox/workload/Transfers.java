package io.deltamark.sandbox.workload;

import io.deltamark.sandbox.SandboxException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Concurrent writers that move amounts between two tables. Every committed state has the same
 * {@link #total()}, so a copy with another total has lost or torn a transaction.
 *
 * <p>The writers commit late, roll back, undo savepoints, change keys, delete, re-insert and run
 * multi-row statements. {@link #create} makes the tables and {@link #start} starts the writers, so
 * capture can be installed in between.
 */
public final class Transfers implements AutoCloseable {
  private static final long OPENING_AMOUNT = 1_000;
  private static final int BATCH_ROWS = 1_000;
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final ConnectionSource connections;
  private final TransferOptions options;
  private final TransferTable accounts;
  private final TransferTable holdings;
  private final SplittableRandom seeds;
  private final TransferCounters counters = new TransferCounters();
  private final List<Thread> writers = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile CountDownLatch stop = new CountDownLatch(0);

  private Transfers(ConnectionSource connections, String schema, TransferOptions options) {
    this.connections = connections;
    this.options = options;
    this.accounts = new TransferTable(schema, options.tablePrefix() + "accounts", false);
    this.holdings = new TransferTable(schema, options.tablePrefix() + "holdings", true);
    this.seeds = new SplittableRandom(options.seed());
  }

  /** Creates and fills the tables, with {@link TransferOptions#seeded the usual options}. */
  public static Transfers create(ConnectionSource connections, String schema, long seed) {
    return create(connections, schema, TransferOptions.seeded(seed));
  }

  /**
   * Creates and fills the tables. No writer runs yet.
   *
   * @param schema an existing schema, as it is written in SQL: plain, or in the database's quotes
   */
  public static Transfers create(
      ConnectionSource connections, String schema, TransferOptions options) {
    if (!schema.matches("[\\p{L}_][\\p{L}\\d_$#]*|\"([^\"]|\"\")+\"|`([^`]|``)+`")) {
      throw new IllegalArgumentException(
          "The schema " + schema + " must be one plain or quoted name");
    }
    Transfers transfers = new Transfers(connections, schema, options);
    transfers.createTables();
    return transfers;
  }

  /** The table with a single key column. */
  public TransferTable accounts() {
    return accounts;
  }

  /** The table with a composite key. */
  public TransferTable holdings() {
    return holdings;
  }

  public List<TransferTable> tables() {
    return List.of(accounts, holdings);
  }

  /** The sum of {@code amount} over both tables in every committed state. */
  public long total() {
    return 2 * OPENING_AMOUNT * options.rows();
  }

  /** The sum that the database holds now, read in one statement. */
  public long readTotal(Connection connection) throws SQLException {
    String sql =
        "SELECT SUM(amount) FROM (SELECT amount FROM %s UNION ALL SELECT amount FROM %s) amounts"
            .formatted(accounts, holdings);
    try (Statement statement = connection.createStatement();
        ResultSet sum = statement.executeQuery(sql)) {
      sum.next();
      return sum.getLong(1);
    }
  }

  /** The transactions known to have committed. */
  public long commits() {
    return counters.commits.get();
  }

  /** The rows that those transactions inserted, updated or deleted. */
  public long changes() {
    return counters.changes.get();
  }

  /** The transactions that ended in a deadlock, duplicate key, timeout or serialization failure. */
  public long conflicts() {
    return counters.conflicts.get();
  }

  /** Whether the writers are at work: started, not stopped, and none has failed. */
  public boolean isRunning() {
    return stop.getCount() > 0;
  }

  /** Starts the writers, also after a {@link #stop}. */
  public synchronized void start() {
    if (!writers.isEmpty()) {
      throw new IllegalStateException("The writers have already been started");
    }
    CountDownLatch signal = new CountDownLatch(1);
    stop = signal;
    for (int i = 0; i < options.writers(); i++) {
      TransferWriter writer =
          new TransferWriter(connections, tables(), options, seeds.split(), counters, signal);
      Thread thread = new Thread(() -> runUntilStopped(writer, signal), "transfers-" + i);
      thread.setDaemon(true);
      writers.add(thread);
      thread.start();
    }
  }

  /** Waits for this many more commits. Fails if a writer fails, or commits cease. */
  public void awaitCommits(long more) {
    long goal = commits() + more;
    long lastCommit = System.nanoTime();
    for (long seen = commits(); seen < goal; seen = commits()) {
      if (!isRunning()) {
        stop();
        throw new SandboxException("The writers are not running");
      }
      try {
        Thread.sleep(5);
      } catch (InterruptedException e) {
        throw interrupted(e);
      }
      if (commits() > seen) {
        lastCommit = System.nanoTime();
      } else if (System.nanoTime() - lastCommit > TIMEOUT.toNanos()) {
        throw new SandboxException("No writer has committed for " + TIMEOUT.toSeconds() + " s");
      }
    }
  }

  /**
   * Lets each writer end its transaction, and waits for all of them.
   *
   * @throws SandboxException if a writer met an error that an application would not expect
   */
  public synchronized void stop() {
    stop.countDown();
    for (Thread writer : writers) {
      try {
        writer.join(TIMEOUT.toMillis());
      } catch (InterruptedException e) {
        throw interrupted(e);
      }
      if (writer.isAlive()) {
        throw new SandboxException(
            "A writer has been blocked for "
                + TIMEOUT.toSeconds()
                + " s. Look for an open transaction that holds its locks.");
      }
    }
    writers.clear();
    Throwable cause = failure.getAndSet(null);
    if (cause != null) {
      throw new SandboxException("A writer failed (seed " + options.seed() + ")", cause);
    }
  }

  /** Stops the writers and leaves the tables. */
  @Override
  public void close() {
    stop();
  }

  /** Stops the writers and drops the tables. */
  public void drop() {
    try {
      stop();
    } finally {
      drop(tables());
    }
  }

  private void runUntilStopped(TransferWriter writer, CountDownLatch signal) {
    try {
      writer.run();
    } catch (SQLException | InterruptedException | RuntimeException | Error e) {
      failure.compareAndSet(null, e);
      signal.countDown();
    }
  }

  private void createTables() {
    List<TransferTable> created = new ArrayList<>();
    try (Connection connection = connections.open();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(true);
      for (TransferTable table : tables()) {
        statement.execute(table.createSql());
        created.add(table);
      }
      connection.setAutoCommit(false);
      for (TransferTable table : tables()) {
        fill(connection, table);
      }
      connection.commit();
    } catch (SQLException e) {
      SandboxException refused =
          new SandboxException("Cannot create " + accounts + " and " + holdings, e);
      try {
        drop(created);
      } catch (SandboxException alsoFailed) {
        refused.addSuppressed(alsoFailed);
      }
      throw refused;
    }
  }

  private void fill(Connection connection, TransferTable table) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(table.insertSql())) {
      for (int row = 0; row < options.rows(); row++) {
        TransferTransaction.bind(insert, table.values(row, OPENING_AMOUNT));
        insert.addBatch();
        if ((row + 1) % BATCH_ROWS == 0 || row + 1 == options.rows()) {
          insert.executeBatch();
        }
      }
    }
  }

  private void drop(List<TransferTable> tables) {
    for (TransferTable table : tables) {
      try (Connection connection = connections.open();
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(true);
        statement.execute("DROP TABLE " + table);
      } catch (SQLException e) {
        throw new SandboxException("Cannot drop " + table, e);
      }
    }
  }

  private static SandboxException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new SandboxException("Interrupted while waiting for the writers", e);
  }
}
