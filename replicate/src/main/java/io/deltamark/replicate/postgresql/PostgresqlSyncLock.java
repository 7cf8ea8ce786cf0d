package io.deltamark.replicate.postgresql;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.StableHash;
import io.deltamark.replicate.internal.engine.MergeWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A sync's advisory lock, and a shared one next to it by which its chunks' sessions can be found.
 */
final class PostgresqlSyncLock {
  private final Session session;
  private final long key;

  PostgresqlSyncLock(Session session, TableName state) {
    this.session = session;
    this.key = Long.parseLong(StableHash.hex(15, List.of(state.schema(), state.name())), 16);
  }

  boolean tryTake() {
    boolean taken =
        session.one(
            Sql.of("SELECT pg_catalog.pg_try_advisory_lock(%s)", Sql.number(key)),
            row -> row.getBoolean(1));
    // The server has no timeout for a COPY whose client has stopped, and its rows block their keys.
    if (taken
        && !session.one(
            Sql.of("SELECT pg_catalog.pg_try_advisory_xact_lock(%s)", Sql.number(key + 1)),
            row -> row.getBoolean(1))) {
      idleHolders(key + 1).forEach(leftover -> leftover.end().run());
    }
    return taken;
  }

  void join() {
    session.execute(
        Sql.of("SELECT pg_catalog.pg_advisory_xact_lock_shared(%s)", Sql.number(key + 1)));
  }

  Optional<MergeWriter.IdleHolder> idleHolder() {
    return idleHolders(key).stream().findFirst();
  }

  private List<MergeWriter.IdleHolder> idleHolders(long lock) {
    return session.list(
        PostgresqlReplicationEngine.template("idle-lock-holders")
            .with("key", Sql.number(lock))
            .render(),
        row -> {
          int pid = row.getInt("pid");
          return new MergeWriter.IdleHolder(Duration.ofMillis(row.getLong("idle")), () -> end(pid));
        });
  }

  private void end(int pid) {
    session.ifAccessible(
        () ->
            session.first(
                Sql.of("SELECT pg_catalog.pg_terminate_backend(%s)", Sql.bind(pid)), row -> true));
  }

  void release() {
    session.execute(Sql.of("SELECT pg_catalog.pg_advisory_unlock(%s)", Sql.number(key)));
  }
}
