package io.deltamark.replicate.internal.sync;

import io.deltamark.core.Database;
import io.deltamark.core.FailureException;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.session.Cancellation;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.value.ColumnNames;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sync's hold on its target: one connection, the lock, and the state as that connection read it.
 */
public final class LockedTarget implements AutoCloseable {
  private final EngineSession link;
  private final SyncState state;
  private final TargetSchema schema;
  private final ChunkStaging landings;
  private final SourceGuard origins;
  private final Cancellation sessions;
  private volatile @Nullable FailureException lostBy;
  private boolean closed;

  /** All its sessions belong to {@code sessions}. */
  public LockedTarget(
      Database database,
      Database source,
      String sourceDialect,
      SyncOptions options,
      Cancellation sessions) {
    this.sessions = sessions;
    this.link = EngineSession.open(database.withCancellation(sessions));
    try {
      String home =
          options
              .schema()
              .map(name -> TablePattern.parseIdentifier(name, link.dialect()))
              .orElseGet(() -> ColumnNames.defaultSchema(link.session()));
      link.writer().createSchema(home);
      this.state = new SyncState(link, home, options);
      this.origins = new SourceGuard(state);
      this.schema =
          new TargetSchema(
              link,
              state,
              home,
              link.dialect().id().equals(sourceDialect),
              options,
              () -> state.isSeenFrom(source));
      this.landings = new ChunkStaging(link, state, schema, home, failure -> lostBy = failure);
      landings.dropLeftovers();
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  EngineSession link() {
    return link;
  }

  public SyncState state() {
    return state;
  }

  TargetSchema schema() {
    return schema;
  }

  public SourceGuard origins() {
    return origins;
  }

  public ChunkStaging landings() {
    return landings;
  }

  /** Whether the lock may be gone, or a commit may have happened unseen. */
  public boolean isLost() {
    return closed || lostBy != null || sessions.isCancelled();
  }

  /** Asks the target whether it still holds what this knows of it. */
  public boolean isCurrent() {
    try {
      return state.isCurrent();
    } catch (FailureException e) {
      lostBy = e;
      if (link.session().errorKind(e) != Dialect.ErrorKind.MISSING_OBJECT) {
        throw e;
      }
      return false;
    }
  }

  public void run(Runnable work) {
    call(
        () -> {
          work.run();
          return true;
        });
  }

  public <T> T call(Supplier<T> work) {
    FailureException earlier = lostBy;
    if (earlier != null) {
      throw FailureException.passing(
          earlier.object(), earlier.problem(), "Try again", earlier.getCause());
    }
    try {
      return work.get();
    } catch (FailureException e) {
      throw recordFailure(e);
    }
  }

  /** Takes note of a failure, and returns it. */
  public FailureException recordFailure(FailureException failure) {
    if (failure.isRetryable()) {
      lostBy = failure;
    }
    return failure;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    FailureException failure = lostBy;
    if (failure != null && link.session().errorKind(failure) == Dialect.ErrorKind.CONNECTION) {
      // Its other connections may be silent too, and would take their time to say so.
      sessions.cancel();
    }
    landings.close();
    link.close();
  }
}
