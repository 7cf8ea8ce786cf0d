package io.deltamark.core.internal.session;

import io.deltamark.core.Database;
import io.deltamark.core.FailureException;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Dialects;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.url.DeltamarkDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One connection with its dialect. Turns the driver's errors into Deltamark's. Starts in
 * autocommit.
 */
public final class Session implements AutoCloseable {
  private static final String TAG = "/* deltamark */ ";

  /** For queries that a server answers at once, unless it cannot be reached. */
  private static final int QUICK_ANSWER_MILLIS = 10_000;

  private final Database database;
  private final Connection connection;
  private final Dialect dialect;
  private final boolean autoCommitBefore;
  private final SideSession side = new SideSession(this);
  private final CallLock calls = new CallLock();
  private final SessionTermination ending = new SessionTermination(this);
  private volatile @Nullable ServerSession server;
  private @Nullable SilenceWatchdog silence;
  private @Nullable SessionLease lease;
  private @Nullable Dictionary dictionary;
  private volatile boolean broken;
  private Duration loginTime = Duration.ZERO;

  /** A use of the connection that gives a result. */
  public interface Call<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  /** A use of the connection. */
  public interface Action {
    void run() throws SQLException;
  }

  /** Reads the current row of a result. */
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Takes in the current row of a result. */
  public interface RowVisitor {
    void visit(ResultSet row) throws SQLException;
  }

  private Session(Database database, Connection connection) throws SQLException {
    this.database = database;
    this.connection = connection;
    Optional<Dialect> chosen = database.dialect();
    this.dialect = chosen.isPresent() ? chosen.get() : Dialects.of(connection);
    this.autoCommitBefore = connection.getAutoCommit();
    connection.setAutoCommit(true);
  }

  public static Session open(Database database) {
    long started = System.nanoTime();
    Session session = connect(database, database.dataSource());
    session.loginTime = Duration.ofNanos(System.nanoTime() - started);
    try {
      database.cancellations().forEach(group -> group.add(session));
      session.watch();
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private static Session connect(Database database, DataSource source) {
    Connection connection = null;
    try {
      connection = source.getConnection();
      Session session = new Session(database, connection);
      connection = null;
      return session;
    } catch (SQLException e) {
      throw SqlErrors.connectFailure(database, e);
    } finally {
      if (connection != null) {
        discard(connection);
      }
    }
  }

  private void watch() {
    ServerSession own = dialect.serverSession(this).orElse(null);
    server = own;
    if (own != null) {
      silence = new SilenceWatchdog(this, calls, own, database.idleTimeout());
    }
  }

  /** Runs queries that a server answers at once, and fails if it does not. */
  public <T> T withShortTimeout(Supplier<T> work) {
    return call(
        () -> {
          int before = connection.getNetworkTimeout();
          connection.setNetworkTimeout(Runnable::run, QUICK_ANSWER_MILLIS);
          try {
            return work.get();
          } finally {
            if (!connection.isClosed()) {
              connection.setNetworkTimeout(Runnable::run, before);
            }
          }
        });
  }

  /** Asks about this session over a new connection, which nothing watches or cancels. */
  <T> T onProbeConnection(Function<Session, T> question) {
    DataSource source =
        database.dataSource() instanceof DeltamarkDataSource own
            ? own.unpooled()
            : database.dataSource();
    try (Session other = connect(database.withDialect(dialect), source)) {
      return other.withShortTimeout(() -> question.apply(other));
    }
  }

  /** A session for work that holds locks or a snapshot; see {@link SessionLease}. */
  public static Session openLeased(Database database) {
    Session session = open(database);
    try {
      session.lease =
          session
              .serverSession()
              .map(own -> new SessionLease(session, session.calls, own))
              .orElse(null);
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** A second session of the same kind on the same database. */
  public Session openAnother() {
    Database same = database.withDialect(dialect);
    return lease == null ? open(same) : openLeased(same);
  }

  public Duration loginTime() {
    return loginTime;
  }

  public Optional<SessionLease> lease() {
    return Optional.ofNullable(lease);
  }

  public Optional<ServerSession> serverSession() {
    return Optional.ofNullable(server);
  }

  /**
   * Runs work outside this session's transaction, from any thread, on one shared second connection.
   */
  public <T> T onSideConnection(Function<Session, T> work) {
    return side.use(work);
  }

  public Database database() {
    return database;
  }

  /** For use within {@link #call} or {@link #run}, where silence is noticed. */
  public Connection connection() {
    return connection;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The server's major version, which the driver knows with no round trip. */
  public int majorVersion() {
    try {
      return connection.getMetaData().getDatabaseMajorVersion();
    } catch (SQLException e) {
      throw translate(e);
    }
  }

  public Dictionary dictionary() {
    if (dictionary == null) {
      dictionary = dialect.dictionary(this);
    }
    return dictionary;
  }

  public <T extends @Nullable Object> T call(Call<T> call) {
    String ended = ending.reason();
    if (ended != null) {
      throw SqlErrors.sessionEnded(database, ended);
    }
    requireSameSession();
    try {
      T result = calls.run(call);
      requireSameSession();
      return result;
    } catch (SQLException e) {
      throw translate(e);
    }
  }

  private void requireSameSession() {
    ServerSession own = server;
    if (own != null && own.wasReplaced()) {
      broken = true;
      throw SqlErrors.sessionEnded(database, "the connection was lost");
    }
  }

  public void run(Action action) {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  public void forEach(Sql query, RowVisitor visitor) {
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

  public <T> List<T> list(Sql query, RowMapper<T> mapper) {
    List<T> all = new ArrayList<>();
    forEach(query, row -> all.add(mapper.map(row)));
    return all;
  }

  public <T> Optional<T> first(Sql query, RowMapper<T> mapper) {
    return list(query, mapper).stream().findFirst();
  }

  /** The row of a query that always gives one. */
  public <T> T one(Sql query, RowMapper<T> mapper) {
    return first(query, mapper)
        .orElseThrow(() -> new IllegalStateException("no row: " + query.text()));
  }

  /** The answer, or none if what it comes from is missing or hidden from the user. */
  public <T> Optional<T> ifAccessible(Supplier<Optional<T>> read) {
    try {
      return read.get();
    } catch (FailureException e) {
      Dialect.ErrorKind trouble = errorKind(e);
      if (trouble == Dialect.ErrorKind.PERMISSION || trouble == Dialect.ErrorKind.MISSING_OBJECT) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Runs DML and returns its row count. */
  public int update(Sql dml) {
    return call(
        () -> {
          try (PreparedStatement statement = prepare(dml)) {
            return statement.executeUpdate();
          }
        });
  }

  /** Runs a statement with no bound values as it stands: a prepared one takes :NEW for a bind. */
  public void execute(Sql statement) {
    run(
        () -> {
          try (Statement plain = connection.createStatement()) {
            plain.setEscapeProcessing(false);
            plain.execute(statement.text());
          }
        });
  }

  /** A statement with its values bound, for the caller to close. */
  public PreparedStatement prepare(Sql sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(TAG + sql.text());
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

  /** Leaves autocommit until {@link #commit} or {@link #rollback}. */
  public void begin() {
    run(() -> connection.setAutoCommit(false));
  }

  public void commit() {
    run(
        () -> {
          connection.commit();
          connection.setAutoCommit(true);
        });
  }

  /** Ends the transaction, if any. Never fails: a connection that cannot roll back is dropped. */
  public void rollback() {
    try {
      run(
          () -> {
            if (!connection.getAutoCommit()) {
              connection.rollback();
              connection.setAutoCommit(true);
            }
          });
    } catch (FailureException lost) {
      abort();
    }
  }

  /** Runs the work in one transaction. */
  public <T> T transaction(Supplier<T> work) {
    begin();
    try {
      lease()
          .map(SessionLease::transactionLimitSql)
          .filter(limit -> !limit.isEmpty())
          .ifPresent(this::execute);
      T result = work.get();
      commit();
      return result;
    } finally {
      rollback();
    }
  }

  /**
   * Ends the session and the query that it runs, from any thread. Its calls then fail as on a lost
   * connection, with this reason.
   */
  public void terminate(String reason) {
    ending.terminate(reason);
  }

  void awaitTermination() {
    ending.await();
  }

  /** Drops a connection that is not in use, so that no pool hands it out again. */
  public void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException unsupported) {
      discard(connection);
    }
  }

  public FailureException translate(SQLException error) {
    String ended = ending.reason();
    if (ended != null) {
      return SqlErrors.sessionEnded(database, ended);
    }
    boolean lost = dialect.classify(error) == Dialect.ErrorKind.CONNECTION;
    // After a failure that a heartbeat or a rollback met, a driver or pool says only that the
    // connection is
    // closed.
    boolean closed = dialect.classify(error) == Dialect.ErrorKind.OTHER && isClosed();
    if (lost || closed) {
      broken = true;
    }
    return closed
        ? SqlErrors.sessionEnded(database, "the connection was lost")
        : SqlErrors.statementFailure(database, dialect, error);
  }

  private boolean isClosed() {
    try {
      return connection.isClosed();
    } catch (SQLException unusable) {
      return true;
    }
  }

  /** The kind of trouble behind a failure of this session. */
  public Dialect.ErrorKind errorKind(FailureException failure) {
    return failure.sqlCause().map(dialect::classify).orElse(Dialect.ErrorKind.OTHER);
  }

  @Override
  public void close() {
    side.close();
    rollback();
    lease().ifPresent(SessionLease::release);
    lease = null;
    try {
      run(() -> connection.setAutoCommit(autoCommitBefore));
    } catch (FailureException lost) {
      abort();
    }
    if (broken) {
      // The server may not have noticed, and would keep the session's locks.
      terminate("its connection was lost");
    }
    ending.disable();
    if (silence != null) {
      silence.close();
    }
    database.cancellations().forEach(group -> group.remove(this));
    discard(connection);
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // Nothing is pending on it, and the error that broke it has been reported.
    }
  }
}
