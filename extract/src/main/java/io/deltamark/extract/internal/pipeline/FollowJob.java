package io.deltamark.extract.internal.pipeline;

import io.deltamark.core.RefusedException;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PullSummary;
import io.deltamark.extract.Watermark;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pull at each interval, with the upkeep between them. */
public final class FollowJob implements PipelineJob, AutoCloseable {
  /** A busy follower writes its consumer's rows no more often than this. */
  private static final Duration ACK_INTERVAL = Duration.ofSeconds(1);

  private final PullRequest request;
  private final EmptyPullFilter sink;
  private final Duration interval;
  private final PipelineMaintenance chores;
  private final IntervalTimer acks = new IntervalTimer(ACK_INTERVAL);

  /** The position that a pull last recorded as its start, along with a new token. */
  private @Nullable Watermark recorded;

  /** The last commit, while the source knows nothing of it. */
  private @Nullable PullSummary untold;

  private boolean hasTold;
  private @Nullable LagMonitor lag;

  public FollowJob(
      PullRequest request, PipelineSink sink, Duration interval, PipelineMaintenance chores) {
    requireInterval(interval);
    this.request = request;
    this.sink = new EmptyPullFilter(sink, request.since());
    this.interval = interval;
    this.chores = chores;
  }

  public static void requireInterval(Duration interval) {
    if (interval.isNegative() || interval.isZero()) {
      throw new RefusedException("interval", "it must be more than zero", "Give one such as 1s");
    }
  }

  @Override
  public Optional<Duration> runOnce(PullRunner delivery) {
    long started = System.nanoTime();
    if (lag == null && chores.measuresLag()) {
      lag = delivery.monitorLag(request, sink::committed);
    }
    Watermark committed = sink.refreshPosition();
    if (untold != null && !untold.watermark().equals(committed)) {
      untold = null;
    }
    // Only what the sink has committed may be recorded.
    boolean records = request.consumer().isPresent() && !committed.equals(recorded) && acks.isDue();
    if (records) {
      sink.startFromCommitted();
    }
    boolean purges = chores.isPurgeDue();
    if (purges && request.consumer().isEmpty()) {
      // Nothing else keeps purge from the rows that an old position needs.
      sink.commitEvenIfEmpty();
    }
    PullSummary summary =
        delivery
            .pull(records ? request : request.withConsumer(null), sink, request.consumer())
            .summary();
    if (records) {
      recorded = committed;
      untold = null;
    }
    if (!sink.committed().equals(committed)) {
      untold = summary;
    }
    if (lag != null) {
      lag.caughtUp();
    }
    // At a short interval the next pull tells the source soon enough.
    if (!hasTold || interval.compareTo(ACK_INTERVAL) > 0) {
      tell(delivery);
    }
    if (purges) {
      chores.purge(delivery.extractor());
    }
    chores.reportUncapturedIfDue(delivery.extractor(), summary.watermark().tables());
    return Optional.of(interval.minusNanos(System.nanoTime() - started));
  }

  private void tell(PullRunner delivery) {
    if (untold != null) {
      delivery.acknowledger(request).acknowledge(untold, sink.finality());
      untold = null;
      hasTold = true;
      // If the sink falls back to that position, the hold has to follow it.
      recorded = null;
    }
  }

  @Override
  public void abandon() {
    sink.abandon();
  }

  @Override
  public void cancel() {
    sink.cancel();
  }

  @Override
  public void finish(PullRunner delivery) {
    tell(delivery);
  }

  public Watermark position() {
    return sink.committed();
  }

  @Override
  public void close() {
    if (lag != null) {
      lag.close();
    }
  }
}
