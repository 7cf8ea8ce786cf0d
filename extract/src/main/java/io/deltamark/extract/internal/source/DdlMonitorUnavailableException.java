package io.deltamark.extract.internal.source;

import io.deltamark.core.DeltamarkException;

/** A pull ended early, since it could not see whether its locks were holding the application up. */
public final class DdlMonitorUnavailableException extends DeltamarkException {
  private static final long serialVersionUID = 1L;

  private final boolean wasWatched;

  DdlMonitorUnavailableException(String why, boolean wasWatched) {
    super(
        "pull",
        "it let go of its locks, since it has no second connection to watch for DDL that waits on them: "
            + why,
        "Allow it two connections: raise the user's connection limit, or the size of the pool",
        null);
    this.wasWatched = wasWatched;
  }

  /** Whether it had a second connection and lost it, as opposed to never getting one. */
  public boolean hadConnection() {
    return wasWatched;
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
