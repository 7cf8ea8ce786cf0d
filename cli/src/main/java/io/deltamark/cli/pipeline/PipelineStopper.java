package io.deltamark.cli.pipeline;

import io.deltamark.extract.Pipeline;
import org.jspecify.annotations.Nullable;

/** Passes a request to stop on to the pipeline, even if the request comes before the pipeline. */
public final class PipelineStopper {
  private @Nullable Pipeline pipeline;
  private boolean requested;

  synchronized void attach(Pipeline running) {
    pipeline = running;
    if (requested) {
      running.stop();
    }
  }

  public synchronized void requestStop() {
    requested = true;
    if (pipeline != null) {
      pipeline.stop();
    }
  }

  public synchronized boolean isStopRequested() {
    return requested;
  }
}
