package io.deltamark.capture.internal.ddl;

import io.deltamark.core.FailureException;
import org.jspecify.annotations.Nullable;

/** Keeps other installers out until it is closed or its process dies. */
public final class InstallLock implements AutoCloseable {
  private final @Nullable Runnable release;

  private InstallLock(@Nullable Runnable release) {
    this.release = release;
  }

  public static InstallLock held(Runnable release) {
    return new InstallLock(release);
  }

  /** For a database that offers no such lock; Liquibase's own then does the job. */
  public static InstallLock unavailable() {
    return new InstallLock(null);
  }

  /** The error for a lock that another installer did not give up in time. */
  public static FailureException busy(String home, @Nullable Throwable cause) {
    return FailureException.passing(
        home, "another install or uninstall is running", "Wait for it to end", cause);
  }

  /** Whether other installers are out, so that a lock in Liquibase's table must be stale. */
  public boolean isHeld() {
    return release != null;
  }

  @Override
  public void close() {
    if (release != null) {
      release.run();
    }
  }
}
