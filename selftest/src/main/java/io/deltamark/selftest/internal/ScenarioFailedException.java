package io.deltamark.selftest.internal;

/** A scenario saw something other than what is promised. */
final class ScenarioFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ScenarioFailedException(String message) {
    super(message);
  }

  static void requireEqual(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new ScenarioFailedException(what + " should be " + expected + ", but is " + actual);
    }
  }
}
