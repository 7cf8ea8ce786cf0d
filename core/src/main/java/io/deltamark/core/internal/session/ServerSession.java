package io.deltamark.core.internal.session;

import io.deltamark.core.internal.sql.Sql;
import java.time.Duration;
import java.util.Optional;

/** The server's end of one connection, as it was when the session opened. */
public interface ServerSession {
  /** What another connection sees of it. */
  enum Activity {
    /** It runs a statement, or waits for a lock. */
    WORKING,
    /** It waits for its client, or is gone. */
    NOT_WORKING,
    /** The other connection led to another server, which cannot tell. */
    ELSEWHERE
  }

  /** Tells this server from all others, and stays the same for as long as it runs. */
  String server();

  /** The DBA's limit on an idle transaction, if there is one. */
  Optional<Duration> idleLimit();

  /** Whether a pooler may run each transaction in another of the server's sessions. */
  default boolean isShared() {
    return false;
  }

  /** Whether the driver has put another session in its place without a word. */
  default boolean wasReplaced() {
    return false;
  }

  /** Looks at it from another connection, after its client has waited this long for an answer. */
  Activity activity(Session other, Duration waited);

  /** Ends it from another connection, if it is certainly still the same one. */
  void terminate(Session other);

  /** How the server is told to end it once its client has done nothing for this long. */
  IdleLimitSql idleLimitSql(Duration idle);

  /**
   * The statements that set a limit.
   *
   * @param onTransaction empty where only a whole session can have one
   * @param onSession empty where the session is shared
   * @param restore undoes that, since the connection may belong to a pool
   */
  record IdleLimitSql(Sql onTransaction, Sql onSession, Sql restore) {}
}
