package io.deltamark.core.internal.session;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Ends a session from any thread: here at once, and then on the server. */
final class SessionTermination {
  private static final Duration SERVER_PATIENCE = Duration.ofSeconds(2);

  private final Session session;
  private volatile @Nullable String reason;
  private volatile Future<?> onServer = CompletableFuture.completedFuture(true);
  private boolean tooLate;

  SessionTermination(Session session) {
    this.session = session;
  }

  /** Why the session was ended; null if it was not. */
  @Nullable String reason() {
    return reason;
  }

  synchronized void terminate(String why) {
    if (reason == null && !tooLate) {
      reason = why;
      DriverSocket.forceClose(session.connection(), session.dialect());
      onServer = BackgroundThreads.start(this::endOnServer);
    }
  }

  // A server does not notice a closed socket while it sorts, nor one whose close never reaches it.
  private void endOnServer() {
    session.abort();
    session
        .serverSession()
        .filter(server -> !server.isShared())
        .ifPresent(
            server ->
                session.onProbeConnection(
                    other -> {
                      server.terminate(other);
                      return true;
                    }));
  }

  synchronized void await() {
    BackgroundThreads.await(onServer, SERVER_PATIENCE);
  }

  /** From now on the connection is left alone, since a pool may give it to somebody else. */
  synchronized void disable() {
    tooLate = true;
    await();
  }
}
