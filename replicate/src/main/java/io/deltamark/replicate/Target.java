package io.deltamark.replicate;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.session.Cancellation;
import io.deltamark.extract.Change;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.Pull;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.pull.SnapshotPull;
import io.deltamark.extract.internal.source.SourceIdentity;
import io.deltamark.replicate.internal.sync.LockedTarget;
import io.deltamark.replicate.internal.sync.PendingPull;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The sink of a sync. It commits each pull and its watermark in one transaction, and holds a lock
 * that keeps other syncs out. Give it to a {@link Sync#pipeline}, or start a load or a follower
 * from {@link #watermark}.
 */
public final class Target implements LoadSink, PipelineSink, AutoCloseable {
  private final Database database;
  private final Database source;
  private final String sourceDialect;
  private final SyncOptions options;
  private final Map<String, Long> replaced = new TreeMap<>();
  private volatile Cancellation sessions = new Cancellation();
  private LockedTarget hold;
  private @Nullable PendingPull pending;
  private Counts loaded = Counts.NONE;
  private boolean isAskedForPosition;
  private @Nullable Watermark attempted;
  private volatile SyncReport report = SyncReport.EMPTY;

  Target(Database database, Database source, String sourceDialect, SyncOptions options) {
    this.database = database;
    this.source = source;
    this.sourceDialect = sourceDialect;
    this.options = options;
    this.hold = new LockedTarget(database, source, sourceDialect, options, sessions);
  }

  /** How far the target has been brought. */
  public synchronized Watermark watermark() {
    return hold.state().watermark();
  }

  /** Any thread may ask. */
  public SyncReport report() {
    return report;
  }

  // Each attempt starts here, before its snapshot: the one place where another sync's work cannot
  // be newer than that.
  @Override
  public synchronized Watermark position() {
    isAskedForPosition = true;
    if (!hold.isLost()) {
      hold.run(this::dropPending);
    }
    if (hold.isLost() || !hold.isCurrent()) {
      reconnect();
    }
    return watermark();
  }

  /** For a caller that keeps the position itself, and so cannot follow a target that went back. */
  private void reconnectAtSamePosition() {
    Watermark before = watermark();
    reconnect();
    if (!watermark().equals(before) && !watermark().equals(attempted)) {
      throw FailureException.lasting(
          "target",
          "its watermark changed while it could not be reached",
          "Start again from its watermark, or give it to a Pipeline",
          null);
    }
  }

  private void reconnect() {
    pending = null;
    hold.close();

    sessions = new Cancellation();
    try {
      hold = new LockedTarget(database, source, sourceDialect, options, sessions);
    } catch (DeltamarkException e) {
      // Another sync may hold the lock for now, and a restore may be creating the database anew.
      boolean passes =
          e instanceof RefusedException || SqlErrors.kindOf(e) == Dialect.ErrorKind.MISSING_OBJECT;
      throw passes ? FailureException.passing(e.object(), e.problem(), e.nextStep(), e) : e;
    }
  }

  @Override
  public synchronized void admit(SourceIdentity identity) {
    hold.origins().admit(identity);
  }

  @Override
  public synchronized Optional<String> progress() {
    if (!isAskedForPosition && hold.isLost()) {
      reconnectAtSamePosition();
    }
    return hold.state().progress();
  }

  @Override
  public synchronized void abandon() {
    try {
      if (hold.isLost()) {
        pending = null;
        hold.close();
      } else {
        hold.run(
            () -> {
              dropPending();
              hold.landings().close();
            });
      }
    } catch (FailureException alreadyBroken) {
      // The server has dropped it all.
    }
  }

  @Override
  public void cancel() {
    sessions.cancel();
  }

  @Override
  public synchronized void save(String progress, Set<TableName> discarded) {
    hold.run(
        () -> {
          dropPending();
          hold.landings().save(progress, discarded);
        });
  }

  @Override
  public synchronized Chunk chunk(PulledTable table) {
    return hold.call(
        () -> {
          dropPending();
          return hold.landings().chunk(table, this::countChunk);
        });
  }

  private void countChunk(Counts written, Map<String, Long> values) {
    synchronized (replaced) {
      loaded = loaded.plus(written);
      values.forEach((column, count) -> replaced.merge(column, count, Long::sum));
    }
  }

  @Override
  public synchronized void begin(List<PulledTable> tables) {
    hold.run(
        () -> {
          dropPending();
          pending = new PendingPull(hold, options, tables);
        });
  }

  @Override
  public void accept(Change change) {
    try {
      requireNonNull(pending, "no pull has begun").accept(change);
    } catch (FailureException e) {
      throw hold.recordFailure(e);
    }
  }

  @Override
  public synchronized void beforeCommit(Pull pull) {
    if (options.verification() != SyncOptions.Verification.NONE) {
      hold.run(() -> requireNonNull(pending).verify((SnapshotPull) pull));
    }
  }

  @Override
  public synchronized void commit(Watermark watermark) {
    PendingPull pull = requireNonNull(pending, "no pull has begun");
    hold.run(
        () -> {
          attempted = watermark;
          Counts written = pull.commit(watermark);
          countChunk(written, pull.replaced());
          synchronized (replaced) {
            replaced.forEach(
                (column, count) ->
                    options
                        .notices()
                        .accept(
                            String.format(
                                Locale.ROOT,
                                "Warning: %s: replaced %,d value%s that the target cannot hold.",
                                column,
                                count,
                                count == 1 ? "" : "s")));
            report = report.plus(loaded, replaced, pull.differences(), pull.verification());
            loaded = Counts.NONE;
            replaced.clear();
          }
          dropPending();
        });
  }

  private void dropPending() {
    if (pending != null) {
      PendingPull pull = pending;
      pending = null;
      pull.close();
    }
  }

  /** Drops what was not committed, and lets go of the lock. */
  @Override
  public synchronized void close() {
    try {
      dropPending();
    } catch (FailureException alreadyBroken) {
      // The server has dropped it all.
    } finally {
      hold.close();
    }
  }
}
