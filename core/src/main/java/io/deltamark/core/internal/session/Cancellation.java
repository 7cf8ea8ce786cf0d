package io.deltamark.core.internal.session;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A group of sessions that can be ended at once, with the queries that they are running. */
public final class Cancellation {
  /** Every session of this process. */
  public static final Cancellation PROCESS = new Cancellation();

  private final Set<Session> open = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  /** Ends its current and future sessions, and waits briefly for the servers to end them too. */
  public void cancel() {
    cancelled = true;
    List<Session> sessions = List.copyOf(open);
    sessions.forEach(Cancellation::end);
    sessions.forEach(Session::awaitTermination);
  }

  public boolean isCancelled() {
    return cancelled;
  }

  void add(Session session) {
    open.add(session);
    if (cancelled) {
      end(session);
    }
  }

  void remove(Session session) {
    open.remove(session);
  }

  private static void end(Session session) {
    session.terminate("its work was cancelled");
  }
}
