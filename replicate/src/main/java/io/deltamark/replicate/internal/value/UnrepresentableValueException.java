package io.deltamark.replicate.internal.value;

/** Says why a column cannot hold a value. It never quotes the value. */
public final class UnrepresentableValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  // With no stack trace, since a policy may catch millions of these.
  public UnrepresentableValueException(String reason) {
    super(reason, null, false, false);
  }

  public static void rejectIf(boolean unfit, String reason) {
    if (unfit) {
      throw new UnrepresentableValueException(reason);
    }
  }
}
