package io.deltamark.bench.pull.harness;

import io.deltamark.core.Database;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.JsonLinesSink;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/** Pulls inside this process, to JSON Lines in memory, each time from the last watermark. */
public final class InProcessPull {
  private final Extractor extractor;
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private PullRequest request;

  /** Starts from now. */
  public InProcessPull(Database source, String tables) {
    this.extractor = Extractor.of(source);
    this.request = PullRequest.since(Watermark.NONE).withTables(TableSelector.of(tables));
    skipPendingChanges();
  }

  /** Moves past what has changed so far. */
  public void skipPendingChanges() {
    deliver(request.withKeysOnly(true), OutputStream.nullOutputStream());
  }

  public Duration time(ExpectedRows expected) throws IOException {
    output.reset();
    long started = System.nanoTime();
    deliver(request, output);
    Duration time = Duration.ofNanos(System.nanoTime() - started);
    expected.checkPull(new ByteArrayInputStream(output.toByteArray()));
    return time;
  }

  private void deliver(PullRequest next, OutputStream to) {
    request = request.withSince(extractor.deliver(next, new JsonLinesSink(to)).watermark());
  }
}
