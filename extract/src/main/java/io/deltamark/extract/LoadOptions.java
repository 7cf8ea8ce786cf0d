package io.deltamark.extract;

import io.deltamark.core.DeltamarkException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import java.util.OptionalLong;

/** How a load copies its tables. Immutable; start from {@link #defaults}. */
public final class LoadOptions {
  /** The number of chunks that are copied at once unless another is chosen. */
  public static final int DEFAULT_JOBS = 2;

  private static final int MAX_JOBS = 64;

  private final int jobs;
  private final OptionalLong chunkRows;
  private final Listener listener;

  /** Receives a load's events, on any of its threads but one call at a time. */
  public interface Listener {
    /** A table is to be copied in chunks, from its start. Its reset cause says why. */
    default void started(PulledTable table) {}

    /** An unfinished load is resumed. This many rows were already copied. */
    default void resumed(long rows) {}

    /** The chunks of a table were dropped. */
    default void discarded(TableName table, String cause) {}

    /**
     * More rows were read.
     *
     * @param rows the total so far, including earlier runs of this load
     * @param estimatedRows the tables' size by the database's statistics, which can be wrong or 0
     */
    default void copied(long rows, long estimatedRows) {}

    /** A chunk failed and will be read again. */
    default void retrying(DeltamarkException failure) {}
  }

  private LoadOptions(int jobs, OptionalLong chunkRows, Listener listener) {
    this.jobs = jobs;
    this.chunkRows = chunkRows;
    this.listener = listener;
  }

  /** Two jobs, and chunks that are sized to take some seconds each. */
  public static LoadOptions defaults() {
    return new LoadOptions(DEFAULT_JOBS, OptionalLong.empty(), new Listener() {});
  }

  public int jobs() {
    return jobs;
  }

  /** Copies this many chunks at once. Each takes up to three connections. */
  public LoadOptions withJobs(int count) {
    if (count < 1 || count > MAX_JOBS) {
      throw new RefusedException(
          "jobs", count + " is out of range", "Give a number from 1 to " + MAX_JOBS);
    }
    return new LoadOptions(count, chunkRows, listener);
  }

  public OptionalLong chunkRows() {
    return chunkRows;
  }

  /** Gives every chunk about this many rows, however long they take. */
  public LoadOptions withChunkRows(long rows) {
    if (rows < 1 || rows > Integer.MAX_VALUE) {
      throw new RefusedException(
          "chunk-rows", rows + " is out of range", "Give a number from 1 to " + Integer.MAX_VALUE);
    }
    return new LoadOptions(jobs, OptionalLong.of(rows), listener);
  }

  public Listener listener() {
    return listener;
  }

  public LoadOptions withListener(Listener to) {
    return new LoadOptions(jobs, chunkRows, to);
  }
}
