package io.deltamark.core.internal.session;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.sql.Sql;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Makes the server end the session if this process freezes, which would otherwise hold its locks
 * forever. While the process runs, heartbeats keep the session alive, however slow its work is.
 */
public final class SessionLease {
  /** The longest time between two heartbeats. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(1);

  private static final Duration SHORTEST_LIMIT = Duration.ofSeconds(1);
  private static final int RENEWALS_PER_LIMIT = 4;

  private final Session session;
  private final CallLock calls;
  private final Duration limit;
  private final ServerSession.IdleLimitSql limits;
  private final long beatsPerReadAhead;
  private final Future<?> beating;
  private Future<?> renewal = CompletableFuture.completedFuture(true);
  private long beats;
  private boolean coversSession;
  private volatile @Nullable Runnable readAhead;
  private volatile boolean released;

  SessionLease(Session session, CallLock calls, ServerSession server) {
    this.session = session;
    this.calls = calls;
    Duration chosen = session.database().idleTimeout();
    Duration least = Collections.min(List.of(chosen, server.idleLimit().orElse(chosen)));
    this.limit = Collections.max(List.of(least, SHORTEST_LIMIT));
    this.limits = server.idleLimitSql(limit);
    Duration renewEvery = limit.dividedBy(RENEWALS_PER_LIMIT);
    Duration beat = Collections.min(List.of(renewEvery, HEARTBEAT));
    this.beatsPerReadAhead = renewEvery.dividedBy(beat);
    if (limits.onTransaction().isEmpty()) {
      extendToSession();
    }
    this.beating = BackgroundThreads.every(beat, this::beat);
  }

  /** Also limits the time between transactions, for a lock that lasts as long as the session. */
  public void extendToSession() {
    if (!coversSession && !limits.onSession().isEmpty()) {
      session.execute(limits.onSession());
      coversSession = true;
    }
  }

  /** How long the server waits for a process that has stopped. */
  public Duration limit() {
    return limit;
  }

  /** The statements that put the limit on a transaction; empty if the whole session has it. */
  public Sql transactionLimitSql() {
    return limits.onTransaction();
  }

  /**
   * A heartbeat cannot be sent while a result streams in, so this action reads ahead instead. Pass
   * null once the result has ended.
   */
  public void setReadAhead(@Nullable Runnable takeInMore) {
    readAhead = takeInMore;
  }

  private void beat() {
    boolean readAheadIsDue = ++beats % beatsPerReadAhead == 0;
    if (renewal.isDone()) {
      renewal = BackgroundThreads.start(() -> renew(readAheadIsDue));
    }
  }

  private void renew(boolean readAheadIsDue) {
    Runnable streaming = readAhead;
    if (streaming != null && readAheadIsDue) {
      streaming.run();
    }
    calls.runIfIdle(
        () -> {
          if (!released
              && readAhead == null
              && !session.call(() -> session.connection().isValid(0))) {
            session.terminate("the connection was lost");
          }
        });
  }

  void release() {
    released = true;
    beating.cancel(false);
    try {
      // Running this as a call also waits for a heartbeat that is in progress.
      session.run(
          () -> {
            if (coversSession) {
              session.execute(limits.restore());
            }
          });
    } catch (FailureException broken) {
      session.abort();
    }
  }
}
