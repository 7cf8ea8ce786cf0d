package io.deltamark.core.internal.session;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.catalog.Dictionary;
import java.util.Optional;

/** The part of a dialect that needs a connection. Every database's dialect implements this. */
public interface SessionDialect extends Dialect {
  Dictionary dictionary(Session session);

  /** The server's side of a new session; empty if an ordinary user can neither see nor end it. */
  default Optional<ServerSession> serverSession(Session session) {
    return Optional.empty();
  }
}
