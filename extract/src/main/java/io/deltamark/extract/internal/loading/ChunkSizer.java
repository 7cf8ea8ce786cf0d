package io.deltamark.extract.internal.loading;

import io.deltamark.extract.LoadOptions;
import java.time.Duration;

/** The rows of a table's next chunk: as many as keep its snapshot short, unless they are fixed. */
final class ChunkSizer {
  private static final long TARGET_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long FIRST = 32_000;
  private static final long LEAST = 100;
  private static final long MOST = 1_000_000;
  private static final int MOST_GROWTH = 8;

  private final boolean fixed;
  private final int jobs;
  private long rows;
  private long left;

  ChunkSizer(LoadOptions options, long estimatedRowsLeft) {
    this.jobs = options.jobs();
    this.left = estimatedRowsLeft;
    this.fixed = options.chunkRows().isPresent();
    this.rows = options.chunkRows().orElse(FIRST);
  }

  /** Chunks shrink towards the table's end, so that no job is left to finish a big one alone. */
  synchronized long nextSize() {
    long share =
        fixed || jobs == 1 || left <= 0 ? rows : Math.min(rows, Math.max(FIRST, left / (jobs + 1)));
    left -= share;
    return share;
  }

  /** Learns from a chunk that was cut for this many rows. */
  synchronized void recordDuration(long asked, long nanos) {
    resize((long) (asked * Math.min(MOST_GROWTH, (double) TARGET_NANOS / Math.max(1, nanos))));
  }

  /** A shorter snapshot is likelier to get through. */
  synchronized void recordFailure() {
    resize(rows / 2);
  }

  private void resize(long wanted) {
    rows = fixed ? rows : Math.max(LEAST, Math.min(MOST, wanted));
  }
}
