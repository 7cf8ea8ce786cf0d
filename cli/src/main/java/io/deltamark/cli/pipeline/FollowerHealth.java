package io.deltamark.cli.pipeline;

import static java.util.Objects.requireNonNull;

import io.deltamark.cli.report.HumanFormat;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PullSummary;
import io.deltamark.extract.Purged;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What a follower has done so far, and whether it is well. Any thread may read it. */
final class FollowerHealth implements PipelineListener {
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

  final AtomicLong pulls = new AtomicLong();
  final AtomicLong pullNanos = new AtomicLong();
  final AtomicLong failures = new AtomicLong();
  final AtomicLong purgedRows = new AtomicLong();
  final AtomicLong uncapturedTables = new AtomicLong();
  final AtomicLong lastSuccessMillis = new AtomicLong();

  private final Map<Change.Operation, AtomicLong> changes = new EnumMap<>(Change.Operation.class);
  private final Duration patience;
  private final LongSupplier written;
  private final LongSupplier nanoClock;
  private long writtenBefore;
  private long lastSignOfLife;
  private boolean failing;

  /** Takes the count of changes written, which also moves during a long pull. */
  FollowerHealth(Duration interval, LongSupplier written, LongSupplier nanoClock) {
    this.patience = LONGEST_SILENCE.plus(interval);
    this.written = written;
    this.nanoClock = nanoClock;
    this.lastSignOfLife = nanoClock.getAsLong();
    EnumSet.allOf(Change.Operation.class)
        .forEach(operation -> changes.put(operation, new AtomicLong()));
  }

  AtomicLong changes(Change.Operation operation) {
    return requireNonNull(changes.get(operation));
  }

  @Override
  public void purged(List<Purged> tables) {
    purgedRows.addAndGet(tables.stream().mapToLong(Purged::rows).sum());
  }

  @Override
  public void uncaptured(TableName table) {
    uncapturedTables.incrementAndGet();
  }

  @Override
  public void retrying(DeltamarkException failure, Duration pause) {
    failed();
  }

  @Override
  public synchronized void pulled(CompletedPull completed) {
    PullSummary pull = completed.summary();
    pulls.incrementAndGet();
    pullNanos.addAndGet(pull.elapsed().toNanos());
    changes(Change.Operation.UPSERT).addAndGet(pull.upserts());
    changes(Change.Operation.DELETE).addAndGet(pull.deletes());
    changes(Change.Operation.CLEAR).addAndGet(pull.clears());
    changes(Change.Operation.RESET).addAndGet(pull.resets());
    lastSuccessMillis.set(System.currentTimeMillis());
    alive();
  }

  synchronized void failed() {
    failures.incrementAndGet();
    writtenBefore = written.getAsLong();
    failing = true;
  }

  /**
   * What is wrong, if anything. It names no table or server, since whoever can reach the port reads
   * it.
   */
  synchronized Optional<String> trouble() {
    if (written.getAsLong() != writtenBefore) {
      alive();
    }
    if (failing) {
      return Optional.of("the last pull failed");
    }
    Duration silence = Duration.ofNanos(nanoClock.getAsLong() - lastSignOfLife);
    return silence.compareTo(patience) > 0
        ? Optional.of("no progress for " + HumanFormat.duration(silence))
        : Optional.empty();
  }

  private void alive() {
    writtenBefore = written.getAsLong();
    lastSignOfLife = nanoClock.getAsLong();
    failing = false;
  }
}
