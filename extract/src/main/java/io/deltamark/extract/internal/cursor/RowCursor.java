package io.deltamark.extract.internal.cursor;

import io.deltamark.core.Row;

/** A stream of rows through one reusable buffer. */
public interface RowCursor extends AutoCloseable {
  /** The buffer that each {@link #next} fills. */
  Row row();

  boolean next();

  /** Stops at once, even with rows left; that may cost the connection. Never fails. */
  @Override
  void close();
}
