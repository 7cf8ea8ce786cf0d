package io.deltamark.extract.internal.source;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.registry.GrantAdvice;
import io.deltamark.core.internal.session.Session;
import java.util.function.Function;

/** Tells a user who may not purge how to get that right. */
public final class PurgePrivilegeAdvice {
  private PurgePrivilegeAdvice() {}

  /** Adds the advice to the failure if a missing privilege caused it. */
  public static FailureException addTo(
      Session session,
      FailureException failure,
      Object purged,
      Function<GrantAdvice, String> advice) {
    return session.errorKind(failure) == Dialect.ErrorKind.PERMISSION
        ? FailureException.lasting(
            purged,
            "this user may not purge: " + failure.problem(),
            advice.apply(new GrantAdvice(session)),
            failure.getCause())
        : failure;
  }
}
