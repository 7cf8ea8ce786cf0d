package io.deltamark.extract.monitoring;

import io.deltamark.core.DeltamarkException;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PulledTable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows how far the current pull or load has got. Any thread may read it. */
public final class PullProgress implements PipelineListener {
  private long changes;
  private long copiedRows;
  private @Nullable Start start;

  private record Start(long nanos, long changesBefore, long expected) {}

  /**
   * The progress of one pull at one moment.
   *
   * @param expected the number of rows by the database's statistics, which can be wrong or 0
   */
  public record Reading(long done, long expected, Duration elapsed) {
    public long changesPerSecond() {
      return done * 1000 / Math.max(1, elapsed.toMillis());
    }

    /** The time left at this rate; empty if nothing moves, or the estimate has proved too low. */
    public Optional<Duration> remaining() {
      long rate = changesPerSecond();
      return done >= expected || rate == 0
          ? Optional.empty()
          : Optional.of(Duration.ofMillis((expected - done) * 1000 / rate));
    }
  }

  /** The changes sent in all pulls, complete or not. It also grows during a long pull. */
  public synchronized long changes() {
    return changes;
  }

  /** The progress of the pull that is under way; empty between pulls. */
  public synchronized Optional<Reading> current() {
    if (start == null) {
      return Optional.empty();
    }
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start.nanos());
    return Optional.of(new Reading(changes - start.changesBefore(), start.expected(), elapsed));
  }

  @Override
  public synchronized void resumed(long rows) {
    copiedRows = rows;
  }

  @Override
  public synchronized void copied(long rows, long estimatedRows) {
    if (start == null) {
      start = new Start(System.nanoTime(), changes, estimatedRows - copiedRows);
    }
    changes += Math.max(0, rows - copiedRows);
    copiedRows = rows;
  }

  @Override
  public synchronized void reading(List<PulledTable> tables) {
    long expected = tables.stream().mapToLong(PulledTable::estimatedRows).sum();
    start = new Start(System.nanoTime(), changes, expected);
  }

  @Override
  public synchronized void sent(long more) {
    changes += more;
  }

  @Override
  public synchronized void retrying(DeltamarkException failure, Duration pause) {
    start = null;
  }

  @Override
  public synchronized void pulled(CompletedPull pull) {
    copiedRows = 0;
    start = null;
  }
}
