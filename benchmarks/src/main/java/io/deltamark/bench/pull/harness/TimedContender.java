package io.deltamark.bench.pull.harness;

import java.io.IOException;
import java.time.Duration;

/** One way to do an experiment's work. */
public interface TimedContender {
  /** Does the work once, checks the result, and returns the time of the work alone. */
  Duration run() throws IOException, InterruptedException;
}
