package io.deltamark.contract.faults;

import io.deltamark.contract.Background;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.TableName;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.Lag;
import io.deltamark.extract.Pipeline;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.Target;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A pipeline that follows in the background, with what it has reported. */
final class Running implements PipelineListener, AutoCloseable {
  final List<DeltamarkException> failures = new CopyOnWriteArrayList<>();
  final List<TableName> resets = new CopyOnWriteArrayList<>();
  final AtomicInteger pulls = new AtomicInteger();
  volatile Lag lag = Lag.NONE;
  private final Pipeline pipeline;
  private final Background<Watermark> run;

  Running(Pipeline pipeline, PipelineSink sink, Duration interval) {
    this.pipeline = pipeline.listening(this);
    this.run = Background.call(() -> pipeline.follow(sink, interval));
  }

  static Running sync(TestDatabase owner, Database source, Database target) {
    Sync sync = Sync.of(source, target);
    Target open = owner.closeLater(sync.open());
    return owner.closeLater(
        new Running(
            sync.pipeline(PullRequest.since(Watermark.NONE).withConsumer("sync")),
            open,
            Duration.ofMillis(20)));
  }

  @Override
  public void retrying(DeltamarkException failure, Duration pause) {
    failures.add(failure);
  }

  @Override
  public void pulled(CompletedPull pull) {
    pull.summary().tables().stream()
        .filter(table -> table.resetCause().isPresent())
        .forEach(table -> resets.add(table.name()));
    pulls.incrementAndGet();
  }

  @Override
  public void lagging(Lag measured) {
    lag = measured;
  }

  /** Waits for a condition, failing at once if the pipeline does. */
  void until(Callable<Boolean> condition) {
    Background.until(() -> run.isDone() || condition.call());
    if (run.isDone()) {
      throw new AssertionError("the pipeline stopped at " + run.join());
    }
  }

  void awaitFailure() {
    int before = failures.size();
    until(() -> failures.size() > before);
  }

  @Override
  public void close() {
    pipeline.stop();
    run.join();
  }
}
