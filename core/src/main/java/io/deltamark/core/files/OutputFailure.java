package io.deltamark.core.files;

import io.deltamark.core.FailureException;
import java.io.IOException;

/** Reports that a pull's output could not be written, and that no change is lost by that. */
public final class OutputFailure {
  private OutputFailure() {}

  public static FailureException of(Object output, IOException cause) {
    return FailureException.of(
        output, cause, "The watermark has not moved, so the next pull repeats this one");
  }
}
