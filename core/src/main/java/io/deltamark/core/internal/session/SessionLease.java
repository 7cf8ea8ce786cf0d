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
 * Has the server end a session whose process has stopped, so that its locks cannot outlive that for
 * long. While the process runs, heartbeats keep the session, however slow its work is.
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
   * While the server is sending a result, a heartbeat cannot get through. Taking in more of the
   * result stands for it; null once the result has ended.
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
          if (!released && readAhead == null) {
            if (!session.call(() -> session.connection().isValid(0))) {
              session.terminate("the connection was lost");
            }
          }
        });
  }

  void release() {
    released = true;
    beating.cancel(false);
    try {
      // As a call, this also waits for a heartbeat that is under way.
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
