package io.deltamark.core.internal.session;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Ends a session from any thread: first its socket, and then its process on the server. */
final class SessionTermination {
  private static final Duration SERVER_TIMEOUT = Duration.ofSeconds(2);

  private final Session session;
  private volatile @Nullable String reason;
  private volatile Future<?> onServer = CompletableFuture.completedFuture(true);
  private boolean disabled;

  SessionTermination(Session session) {
    this.session = session;
  }

  /** Why the session was ended; null if it was not. */
  @Nullable String reason() {
    return reason;
  }

  synchronized void terminate(String why) {
    if (reason == null && !disabled) {
      reason = why;
      DriverSocket.forceClose(session.connection(), session.dialect());
      onServer = BackgroundThreads.start(this::endOnServer);
    }
  }

  // Closing the socket is not enough: a busy or unreachable server does not notice it.
  private void endOnServer() {
    session.abort();
    ServerSession server = session.serverSession().orElse(null);
    if (server != null && !server.isShared()) {
      session.onProbeConnection(
          other -> {
            server.terminate(other);
            return true;
          });
    }
  }

  synchronized void await() {
    BackgroundThreads.await(onServer, SERVER_TIMEOUT);
  }

  /** Prevents any later termination, since a pool may give the connection to somebody else. */
  synchronized void disable() {
    disabled = true;
    await();
  }
}
