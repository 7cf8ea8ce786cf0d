package io.deltamark.extract.internal.pipeline;

import java.time.Duration;
import java.util.Optional;

/** What a pipeline does in each attempt. The pipeline itself repeats, retries and stops it. */
public interface PipelineJob {
  /** Runs what is due, and returns the pause before the next attempt. Empty when all is done. */
  Optional<Duration> runOnce(PullRunner runner);

  /** Called when the attempt has failed or was stopped. Never fails. */
  void abandon();

  /** Called from another thread, to make a running call of the sink fail soon. */
  void cancel();

  /** The run has ended with no failure. */
  default void finish(PullRunner runner) {}
}
