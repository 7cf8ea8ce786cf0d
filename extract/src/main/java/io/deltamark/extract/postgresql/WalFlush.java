package io.deltamark.extract.postgresql;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.time.Duration;

/**
 * Waits until the log that a snapshot covers is on disk. With asynchronous commits, a crash can
 * otherwise take back what the snapshot saw and issue its transaction ids again.
 */
final class WalFlush {
  private static final Duration UNAIDED_WAIT = Duration.ofMillis(15);
  private static final Duration MAX_WAIT = Duration.ofSeconds(60);

  private final Session session;
  private final Registry registry;

  WalFlush(Session session, Registry registry) {
    this.session = session;
    this.registry = registry;
  }

  /** Flushes the log by committing a write, for a server that hides its flush position. */
  void force() {
    Sql write =
        PostgresqlSourceReader.template("flush-by-writing")
            .with(
                "consumers",
                session.dialect().reservedObject(registry.home(), ReservedNames.CONSUMERS))
            .render();
    session.onSideConnection(
        other ->
            other.transaction(
                () -> {
                  other.execute(write);
                  return true;
                }));
  }

  void await(long lsn) {
    if (flushedWithin(lsn, UNAIDED_WAIT)) {
      return;
    }
    // The end of the log may belong to an open transaction, which the server is in no hurry to
    // flush. An empty commit makes it flush.
    session.onSideConnection(
        other -> other.one(Sql.of("SELECT pg_catalog.txid_current()"), row -> row.getLong(1)));
    if (!flushedWithin(lsn, MAX_WAIT)) {
      throw FailureException.passing(
          "server", "its write-ahead log is not being flushed", "Try again", null);
    }
  }

  private boolean flushedWithin(long lsn, Duration limit) {
    Backoff backoff = new Backoff(Duration.ofMillis(1), Duration.ofMillis(8), limit);
    Sql flushed =
        Sql.of("SELECT pg_catalog.pg_current_wal_flush_lsn() - '0/0' >= %s", Sql.bind(lsn));
    while (!session.one(flushed, row -> row.getBoolean(1))) {
      if (!backoff.pause()) {
        return false;
      }
    }
    return true;
  }
}
