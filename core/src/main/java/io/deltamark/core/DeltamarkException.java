package io.deltamark.core;

import io.deltamark.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The root of Deltamark's errors. Its message is one line: object, cause and next step. */
public abstract class DeltamarkException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String object;
  private final String problem;
  private final String nextStep;

  protected DeltamarkException(
      String object, String problem, String nextStep, @Nullable Throwable cause) {
    super(
        Printable.escape(object + ": " + problem + (nextStep.isEmpty() ? "" : ". " + nextStep)),
        cause);
    this.object = object;
    this.problem = problem;
    this.nextStep = nextStep;
  }

  /** The table, file, URL or setting that the error is about. */
  public String object() {
    return object;
  }

  /** What is wrong with the object. */
  public String problem() {
    return problem;
  }

  /** What to do about it; empty where the cause says it all. */
  public String nextStep() {
    return nextStep;
  }

  /** Whether the same call can succeed later with nothing changed. */
  public boolean isRetryable() {
    return false;
  }
}
