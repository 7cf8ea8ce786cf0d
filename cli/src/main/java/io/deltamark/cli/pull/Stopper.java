package io.deltamark.cli.pull;

import io.deltamark.extract.Pipeline;
import org.jspecify.annotations.Nullable;

/** Passes a request to stop on to the pipeline, which may not exist yet. */
public final class Stopper {
  private @Nullable Pipeline pipeline;
  private boolean requested;

  synchronized void stops(Pipeline running) {
    pipeline = running;
    if (requested) {
      running.stop();
    }
  }

  public synchronized void request() {
    requested = true;
    if (pipeline != null) {
      pipeline.stop();
    }
  }

  public synchronized boolean isRequested() {
    return requested;
  }
}
