package io.deltamark.extract.internal.source;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.registry.GrantAdvice;
import io.deltamark.core.internal.session.Session;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Tells a user who may not purge how to get that right. */
public final class PurgePrivilegeAdvice {
  private PurgePrivilegeAdvice() {}

  /** Runs a capture's purge. If the server denies it, the error says what to grant. */
  public static long runPurge(Session session, Capture capture, LongSupplier purge) {
    try {
      return purge.getAsLong();
    } catch (FailureException e) {
      throw addTo(session, e, capture.table(), () -> new GrantAdvice(session).toPurge(capture));
    }
  }

  /** Adds the advice to the failure if a missing privilege caused it. */
  public static FailureException addTo(
      Session session, FailureException failure, Object purged, Supplier<String> advice) {
    return session.errorKind(failure) == Dialect.ErrorKind.PERMISSION
        ? FailureException.lasting(
            purged,
            "this user may not purge: " + failure.problem(),
            advice.get(),
            failure.getCause())
        : failure;
  }
}
