package io.deltamark.extract;

import io.deltamark.core.Finding;
import java.util.List;

/**
 * The changes since a watermark, read from one snapshot in constant memory. Table by table: first
 * {@code RESET}, then {@code CLEAR} and {@code DELETE}, then {@code UPSERT}. Not thread-safe.
 *
 * <p>A pull gives way to DDL on its tables by failing with a retryable error. Its changes count
 * only once it has a watermark; {@link Extractor#deliver} does the retrying.
 */
public interface Pull extends AutoCloseable {
  /** The tables that it covers, in the order in which their changes come. */
  List<PulledTable> tables();

  /** What it leaves out or cannot see, though it goes on. Each names its table. */
  default List<Finding> warnings() {
    return List.of();
  }

  /** Moves to the next change; false at the end. */
  boolean next();

  /** The current change, valid until {@link #next} is called again. */
  Change change();

  /** Where the next pull starts. Only after {@link #next} gave false; ends the snapshot. */
  Watermark watermark();

  /** Ends the snapshot and gives the connection back. */
  @Override
  void close();
}
