package io.deltamark.extract.internal.source;

import io.deltamark.core.DeltamarkException;

/**
 * A pull ended early because it had no second connection on which to see whether its locks were
 * blocking the application.
 */
public final class DdlMonitorUnavailableException extends DeltamarkException {
  private static final long serialVersionUID = 1L;

  private final boolean hadConnection;

  DdlMonitorUnavailableException(String why, boolean hadConnection) {
    super(
        "pull",
        "it let go of its locks, since it has no second connection to watch for DDL that waits on them: "
            + why,
        "Allow it two connections: raise the user's connection limit, or the size of the pool",
        null);
    this.hadConnection = hadConnection;
  }

  /** Whether it had a second connection and lost it, as opposed to never getting one. */
  public boolean hadConnection() {
    return hadConnection;
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
