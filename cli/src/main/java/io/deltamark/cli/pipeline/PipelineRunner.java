package io.deltamark.cli.pipeline;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.cli.report.PullReport;
import io.deltamark.core.ConnectionPool;
import io.deltamark.core.Database;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.Pipeline;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PullSummary;
import io.deltamark.extract.Purged;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Sets a pipeline up for the command line, with the listeners that report on it.
 *
 * @param following empty for a single pull
 */
public record PipelineRunner(
    LoggingHost log,
    Optional<SummaryFile> summary,
    PipelineStopper stopper,
    Optional<FollowOptions> following,
    Optional<Duration> purgeOlderThan,
    Optional<TableSelector> reloaded) {
  private static final int CONNECTIONS_PER_SNAPSHOT = 3;

  /**
   * Pulls once, or until the process is told to stop. A source that is down at the start is an
   * error.
   */
  public void run(PipelineSink sink, Database source, PullRequest request, LoadOptions load) {
    int snapshots = sink.chunks().isPresent() ? load.jobs() : 1;
    boolean pooled = following.isPresent() || sink.chunks().isPresent();
    // One more connection measures a follower's lag.
    try (ConnectionPool pool =
            pooled ? ConnectionPool.open(source, CONNECTIONS_PER_SNAPSHOT * snapshots + 1) : null;
        ProgressBar progress = new ProgressBar(log)) {
      Pipeline pipeline =
          pipeline(pool == null ? source : pool.database(), request)
              .loading(load)
              .listening(progress);
      if (following.isPresent()) {
        follow(pipeline, sink, following.get(), progress);
      } else {
        pipeline.listening(new OnePullLog(log)).run(sink);
      }
    }
  }

  public void startNow(PipelineSink sink, Database source, PullRequest request) {
    PullSummary start = pipeline(source, request).startNow(sink);
    log.printMessage(
        "Gave "
            + HumanFormat.count(start.tables().size(), "table")
            + " a position. A copy that begins now is healed by the next pull.");
  }

  private Pipeline pipeline(Database source, PullRequest request) {
    Pipeline pipeline = Pipeline.of(source, request).listening(new PipelineEventLog(log));
    summary.ifPresent(pipeline::listening);
    purgeOlderThan.ifPresent(pipeline::purging);
    reloaded.ifPresent(pipeline::reloading);
    stopper.attach(pipeline);
    return pipeline;
  }

  private void follow(
      Pipeline pipeline, PipelineSink sink, FollowOptions how, ProgressBar progress) {
    FollowerHealth tally = new FollowerHealth(how.interval(), progress::changes, System::nanoTime);
    FollowerLog routine = new FollowerLog(log, tally);
    pipeline.listening(tally).listening(routine);
    how.watched().ifPresent(pipeline::watching);
    try (MetricsServer metrics =
        how.metricsAddress().isPresent()
            ? new MetricsServer(how.metricsAddress().get(), tally)
            : null) {
      if (metrics != null) {
        pipeline.measuringLag().listening(metrics);
        log.printMessage("Serving " + metrics.url() + "/metrics and " + metrics.url() + "/health.");
      }
      pipeline.follow(sink, how.interval());
      routine.stopped();
    }
  }

  private record OnePullLog(CommandHost host) implements PipelineListener {
    @Override
    public void pulled(CompletedPull pull) {
      host.printMessage(PullReport.summary(pull.summary()));
    }

    @Override
    public void purged(List<Purged> tables) {
      host.printMessage(
          "Purged "
              + HumanFormat.count(tables.stream().mapToLong(Purged::rows).sum(), "audit row")
              + ".");
    }
  }
}
