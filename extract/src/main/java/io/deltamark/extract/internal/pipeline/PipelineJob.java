package io.deltamark.extract.internal.pipeline;

import java.time.Duration;
import java.util.Optional;

/** What a pipeline does in each attempt. The pipeline itself repeats, retries and stops it. */
public interface PipelineJob {
  /** Runs what is due, and returns the pause before the next turn; empty when all is done. */
  Optional<Duration> runOnce(PullRunner delivery);

  /** The turn has failed, or was stopped. Never fails. */
  void abandon();

  /** Makes a sink's call that is under way fail soon. It comes from another thread. */
  void cancel();

  /** The run has ended with no failure. */
  default void finish(PullRunner delivery) {}
}
