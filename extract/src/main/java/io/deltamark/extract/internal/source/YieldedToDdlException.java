package io.deltamark.extract.internal.source;

import io.deltamark.core.DeltamarkException;
import org.jspecify.annotations.Nullable;

/** A pull ended early so that DDL, and the writers queued behind it, could go on. */
public final class YieldedToDdlException extends DeltamarkException {
  private static final long serialVersionUID = 1L;

  public YieldedToDdlException(@Nullable Throwable cause) {
    super(
        "pull",
        "it gave way to DDL on one of its tables",
        "Pull again from the same watermark",
        cause);
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
