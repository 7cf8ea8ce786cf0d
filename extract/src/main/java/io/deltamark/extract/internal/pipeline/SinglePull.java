package io.deltamark.extract.internal.pipeline;

import io.deltamark.core.FailureException;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PullSummary;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One pull and the upkeep after it. A failure of the upkeep does not repeat the pull. */
public final class SinglePull implements Feed {
  private final PullRequest request;
  private final PipelineSink sink;
  private final Function<Delivery, PullSummary> pull;
  private final Chores chores;
  private @Nullable PullSummary summary;

  public SinglePull(
      PullRequest request, PipelineSink sink, Function<Delivery, PullSummary> pull, Chores chores) {
    this.request = request;
    this.sink = sink;
    this.pull = pull;
    this.chores = chores;
  }

  @Override
  public Optional<Duration> next(Delivery delivery) {
    if (summary == null) {
      summary = pull.apply(delivery);
      delivery.consumer(request).committed(summary, sink.finality());
    }
    chores.purge(delivery.extractor());
    chores.watchIfDue(delivery.extractor(), summary.watermark().tables());
    return Optional.empty();
  }

  @Override
  public void abandon() {
    sink.abandon();
  }

  @Override
  public void cancel() {
    sink.cancel();
  }

  public PullSummary summary() {
    if (summary == null) {
      throw FailureException.lasting("pull", "it was stopped", "Run it again to go on", null);
    }
    return summary;
  }
}
