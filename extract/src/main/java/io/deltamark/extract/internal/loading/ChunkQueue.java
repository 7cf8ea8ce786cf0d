package io.deltamark.extract.internal.loading;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.TableName;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.internal.Mark;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the ranges that are left and stores the progress, for several jobs. A table's snapshots
 * are opened one at a time, so that each can be checked against the one before.
 */
final class ChunkQueue {
  private final SortedMap<TableName, TableLoadProgress> loads;
  private final Map<TableName, TableState> lanes = new LinkedHashMap<>();
  private final LoadOptions.Listener listener;
  private final long estimatedRows;
  private long rows;
  private long commits;
  private boolean halted;
  private boolean aborted;

  /** What is not stored of a table. */
  private static final class TableState {
    final Set<KeyRange> claimed = new HashSet<>();
    final ChunkSizer size;
    @Nullable Claim opening;
    long opened;
    long latestFinished;

    TableState(ChunkSizer size) {
      this.size = size;
    }
  }

  /** A job's right to a range. Closing it gives back what was not committed. */
  final class Claim implements AutoCloseable {
    private final TableName table;
    private final TableState lane;
    private final long number;
    private KeyRange range;
    private long counted;

    private Claim(TableName table, TableState lane, KeyRange range) {
      this.table = table;
      this.lane = lane;
      this.range = range;
      this.number = ++lane.opened;
    }

    TableName table() {
      return table;
    }

    KeyRange range() {
      return range;
    }

    ChunkSizer sizer() {
      return lane.size;
    }

    TableLoadProgress load() {
      synchronized (ChunkQueue.this) {
        return requireNonNull(loads.get(table));
      }
    }

    /** Notes what the chunk's snapshot saw, and leaves the keys after {@code end} to others. */
    void recordSnapshot(Mark seen, Optional<List<String>> end) {
      synchronized (ChunkQueue.this) {
        TableLoadProgress load = load().withSnapshot(seen, seen.position());
        if (end.isPresent()) {
          load = load.withRangeSplit(range, end.get());
          lane.claimed.remove(range);
          range = new KeyRange(range.after(), end.get());
          lane.claimed.add(range);
        }
        loads.put(table, load);
        lane.opening = null;
        ChunkQueue.this.notifyAll();
      }
    }

    /** Reports how many of the chunk's rows have been read. */
    void reportRowsRead(long count) {
      synchronized (ChunkQueue.this) {
        rows += count - counted;
        counted = count;
        listener.copied(rows, estimatedRows);
      }
    }

    /** Commits the chunk, whose snapshot ended at this position. */
    void commit(LoadSink.Chunk chunk, String position) {
      synchronized (ChunkQueue.this) {
        if (aborted) {
          return;
        }
        String proof = number > lane.latestFinished ? position : load().finished();
        lane.latestFinished = Math.max(lane.latestFinished, number);
        loads.put(table, load().withRangeCopied(range, counted, proof));
        // If the commit fails, only the sink knows what it holds, and no later one may speak for
        // it.
        aborted = true;
        chunk.commit(LoadProgressCodec.encode(loads));
        aborted = false;
        commits++;
        counted = 0;
      }
    }

    @Override
    public void close() {
      synchronized (ChunkQueue.this) {
        rows -= counted;
        lane.claimed.remove(range);
        if (equals(lane.opening)) {
          lane.opening = null;
        }
        ChunkQueue.this.notifyAll();
      }
    }
  }

  ChunkQueue(
      SortedMap<TableName, TableLoadProgress> loads,
      Map<TableName, ChunkSizer> sizes,
      LoadOptions.Listener listener) {
    this.loads = new TreeMap<>(loads);
    this.listener = listener;
    this.rows = loads.values().stream().mapToLong(TableLoadProgress::rows).sum();
    this.estimatedRows = loads.values().stream().mapToLong(TableLoadProgress::estimatedRows).sum();
    loads
        .keySet()
        .forEach(table -> lanes.put(table, new TableState(requireNonNull(sizes.get(table)))));
  }

  /** The next range; empty once there is none for this job. */
  synchronized Optional<Claim> claim() throws InterruptedException {
    while (!halted && !aborted) {
      for (Map.Entry<TableName, TableState> entry : lanes.entrySet()) {
        TableState lane = entry.getValue();
        for (KeyRange range : requireNonNull(loads.get(entry.getKey())).pending()) {
          if (lane.opening == null && lane.claimed.add(range)) {
            lane.opening = new Claim(entry.getKey(), lane, range);
            return Optional.of(lane.opening);
          }
        }
      }
      if (lanes.values().stream().allMatch(lane -> lane.opening == null)) {
        break;
      }
      wait();
    }
    return Optional.empty();
  }

  /** Hands out no more, but lets the chunks that are under way finish. */
  synchronized void stopHandingOut() {
    halted = true;
    notifyAll();
  }

  /** Commits no more. */
  synchronized void abort() {
    aborted = true;
    notifyAll();
  }

  synchronized boolean isAborted() {
    return aborted;
  }

  synchronized long commits() {
    return commits;
  }

  synchronized SortedMap<TableName, TableLoadProgress> loads() {
    return new TreeMap<>(loads);
  }
}
