package io.deltamark.extract;

import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.internal.pipeline.ChangeSinkAdapter;
import io.deltamark.extract.internal.pipeline.FollowJob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Pulls again and again into a sink, through restarts and cut connections, until it is stopped. It
 * is a {@link Pipeline} for a sink that need not keep its position.
 */
public final class Follower {
  private final Database database;
  private final PullRequest request;
  private final Duration interval;
  private Listener listener = new Listener() {};
  private @Nullable Duration purgeOlderThan;
  private @Nullable TableSelector watched;
  private volatile @Nullable Pipeline running;
  private volatile boolean stopped;

  /** Receives a follower's events, on the follower's thread. */
  public interface Listener {
    /** A pull ended, perhaps with no change. */
    default void pulled(PullSummary summary) {}

    /** An attempt failed, and the follower retries after this pause. */
    default void retrying(DeltamarkException failure, Duration pause) {}

    default void purged(List<Purged> tables) {}

    /** A watched table has no capture. Each is reported once. */
    default void uncaptured(TableName table) {}
  }

  public Follower(Extractor extractor, PullRequest request, Duration interval) {
    FollowJob.requireInterval(interval);
    this.database = extractor.database();
    this.request = request;
    this.interval = interval;
  }

  public Follower listening(Listener to) {
    listener = to;
    return this;
  }

  /** Also purges audit rows older than this: once a minute, or more often if that is shorter. */
  public Follower purging(Duration olderThan) {
    purgeOlderThan = olderThan;
    return this;
  }

  /** Also looks, every few seconds, for tables of this choice that are not captured. */
  public Follower watching(TableSelector tables) {
    watched = tables;
    return this;
  }

  /** Makes {@link #run} return, giving up a pull that is under way. Any thread may call it. */
  public void stop() {
    stopped = true;
    Optional.ofNullable(running).ifPresent(Pipeline::stop);
  }

  /**
   * Follows until stopped, and returns the last watermark that the sink committed. A pull with no
   * change reaches the sink only once a minute. Throws what a retry cannot help.
   */
  public Watermark run(ChangeSink sink) {
    return follow(sink, Optional.empty(), LoadOptions.defaults());
  }

  /** As {@link #run}, but copies big resets in chunks, as {@link Extractor#load} does. */
  public Watermark load(LoadOptions options, LoadSink sink) {
    return follow(sink, Optional.of(sink), options);
  }

  private Watermark follow(ChangeSink sink, Optional<LoadSink> chunks, LoadOptions options) {
    Pipeline pipeline =
        Pipeline.of(database, request).loading(options).listening(new ListenerAdapter(listener));
    Optional.ofNullable(purgeOlderThan).ifPresent(pipeline::purging);
    Optional.ofNullable(watched).ifPresent(pipeline::watching);
    running = pipeline;
    if (stopped) {
      pipeline.stop();
    }
    return pipeline.follow(
        new ChangeSinkAdapter(sink, chunks, request.since(), PipelineSink.Finality.REPEATABLE),
        interval);
  }

  private record ListenerAdapter(Listener to) implements PipelineListener {
    @Override
    public void pulled(CompletedPull pull) {
      to.pulled(pull.summary());
    }

    @Override
    public void retrying(DeltamarkException failure, Duration pause) {
      to.retrying(failure, pause);
    }

    @Override
    public void purged(List<Purged> tables) {
      to.purged(tables);
    }

    @Override
    public void uncaptured(TableName table) {
      to.uncaptured(table);
    }
  }
}
