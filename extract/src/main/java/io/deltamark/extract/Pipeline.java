package io.deltamark.extract;

import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.internal.pipeline.CompositeListener;
import io.deltamark.extract.internal.pipeline.FollowJob;
import io.deltamark.extract.internal.pipeline.LoadListenerAdapter;
import io.deltamark.extract.internal.pipeline.PipelineJob;
import io.deltamark.extract.internal.pipeline.PipelineMaintenance;
import io.deltamark.extract.internal.pipeline.PullRunner;
import io.deltamark.extract.internal.pipeline.RetryController;
import io.deltamark.extract.internal.pipeline.SinglePullJob;
import io.deltamark.extract.internal.pipeline.StopSignal;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs pulls into a sink, once or following. It chooses between a chunked load and a pull, gives
 * way to DDL, waits out failures of either side, acknowledges and purges. Set it up and run it
 * once.
 */
public final class Pipeline {
  private final Database source;
  private final PullRequest request;
  private final CompositeListener listeners = new CompositeListener();
  private final StopSignal stopping = new StopSignal();
  private LoadOptions load = LoadOptions.defaults();
  private PipelineMaintenance.Options chores = PipelineMaintenance.Options.NONE;
  private @Nullable TableSelector reloaded;

  private Pipeline(Database source, PullRequest request) {
    this.source = source;
    this.request = request;
  }

  /** Pulls what the request asks for, but from the sink's position and not the request's. */
  public static Pipeline of(Database source, PullRequest request) {
    return new Pipeline(source, request);
  }

  /** Adds a listener. */
  public Pipeline listening(PipelineListener listener) {
    listeners.add(listener);
    return this;
  }

  /** How big tables are copied into a sink that takes chunks. */
  public Pipeline loading(LoadOptions options) {
    load = options;
    return this;
  }

  /** Sends these of the request's tables whole in the first pull, whatever their position. */
  public Pipeline reloading(TableSelector tables) {
    reloaded = tables;
    return this;
  }

  /** Also purges audit rows older than this: after a single pull, or at least once a minute. */
  public Pipeline purging(Duration olderThan) {
    chores =
        new PipelineMaintenance.Options(
            Optional.of(olderThan), chores.watched(), chores.measuresLag());
    return this;
  }

  /** Also looks, every few seconds, for tables of this choice that are not captured. */
  public Pipeline watching(TableSelector tables) {
    chores =
        new PipelineMaintenance.Options(
            chores.purgeOlderThan(), Optional.of(tables), chores.measuresLag());
    return this;
  }

  /** While following, also tells the listeners the sink's lag every few seconds. */
  public Pipeline measuringLag() {
    chores = new PipelineMaintenance.Options(chores.purgeOlderThan(), chores.watched(), true);
    return this;
  }

  /**
   * Runs one whole pull. Once it has begun, it waits out a minute of failures in a row, if the sink
   * {@link PipelineSink#dropsUnfinishedPulls}.
   *
   * @throws StaleWatermarkException if changes since the sink's position may have been missed
   */
  public PullSummary run(PipelineSink sink) {
    return single(sink, delivery -> delivery.pull(request, sink, request.consumer()).summary());
  }

  /**
   * Gives the sink a pull with no change, whose watermark starts now for the tables that have no
   * position yet. Copy those by other means afterwards. Other tables keep their position.
   */
  public PullSummary startNow(PipelineSink sink) {
    if (reloaded != null) {
      throw new RefusedException(
          "reload", "a start from now sends no row", "Leave out one of the two");
    }
    return single(sink, delivery -> delivery.startNow(request, sink));
  }

  private PullSummary single(PipelineSink sink, Function<PullRunner, PullSummary> pull) {
    SinglePullJob feed =
        new SinglePullJob(request, sink, pull, new PipelineMaintenance(chores, request, listeners));
    drive(
        feed,
        sink.dropsUnfinishedPulls()
            ? RetryController.Policy.ONCE
            : RetryController.Policy.ONLY_AFTER_DDL);
    return feed.summary();
  }

  /**
   * Pulls at this interval until stopped, and returns the sink's last known position. A pull with
   * no change reaches the sink only once a minute. Throws what a retry cannot help.
   */
  public Watermark follow(PipelineSink sink, Duration interval) {
    try (FollowJob feed =
        new FollowJob(
            request, sink, interval, new PipelineMaintenance(chores, request, listeners))) {
      follow(feed);
      return feed.position();
    }
  }

  /** Follows with a feed that chooses each pull's tables and sink. For Deltamark's modules. */
  public void follow(PipelineJob feed) {
    drive(feed, RetryController.Policy.FOLLOWING);
  }

  /** Ends the run, and cancels the queries of a pull that is under way. Any thread may call it. */
  public void stop() {
    stopping.request();
  }

  private void drive(PipelineJob feed, RetryController.Policy policy) {
    listeners.add(new LoadListenerAdapter(load.listener()));
    PullRunner delivery = new PullRunner(source, load.withListener(listeners), listeners, stopping);
    Optional.ofNullable(reloaded).ifPresent(delivery::requestReload);
    RetryController retries = new RetryController(policy, delivery);
    stopping.begin(feed::cancel);
    try {
      Optional<Duration> pause = Optional.of(Duration.ZERO);
      while (pause.isPresent() && !stopping.isRequestedWithin(pause.get())) {
        pause = attempt(feed, delivery, retries);
      }
    } finally {
      stopping.end();
    }
    feed.finish(delivery);
  }

  /** Returns the pause before the next attempt; empty if there is none. */
  private Optional<Duration> attempt(
      PipelineJob feed, PullRunner delivery, RetryController retries) {
    try {
      Optional<Duration> pause = feed.runOnce(delivery);
      retries.succeeded();
      return pause;
    } catch (StopSignal.StoppedException stop) {
      feed.abandon();
      return Optional.empty();
    } catch (DeltamarkException e) {
      feed.abandon();
      if (stopping.isRequestedWithin(Duration.ZERO)) {
        return Optional.empty();
      }
      Optional<Duration> pause = retries.pauseAfter(e);
      if (pause.isEmpty()) {
        delivery.giveUp();
        throw e;
      }
      delivery.recoverFrom(e);
      listeners.retrying(e, pause.get());
      return pause;
    }
  }
}
