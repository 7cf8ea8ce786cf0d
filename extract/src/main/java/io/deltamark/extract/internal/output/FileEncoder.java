package io.deltamark.extract.internal.output;

import io.deltamark.extract.Change;
import java.io.IOException;
import java.util.Map;

/** Turns one table's changes into the bytes of one file. */
public interface FileEncoder {
  void write(Change change) throws IOException;

  /** Writes out all that is held back, and the end of the file if the format has one. */
  default void finish() throws IOException {
    flush();
  }

  /** Writes out what is only buffered. */
  default void flush() {}

  /** Whether the file should end, whatever its size. */
  default boolean isFull() {
    return false;
  }

  /** By column, the number of values that the column's type could not hold. */
  default Map<String, Long> setAside() {
    return Map.of();
  }
}
