package io.deltamark.extract.internal.output;

import io.deltamark.extract.Change;
import io.deltamark.extract.StreamSink;

/** Writes a file with the same lines that a pull prints to a stream. */
public final class JsonLinesEncoder implements FileEncoder {
  private final StreamSink lines;

  public JsonLinesEncoder(StreamSink lines) {
    this.lines = lines;
  }

  @Override
  public void write(Change change) {
    lines.accept(change);
  }

  @Override
  public void flush() {
    lines.flush();
  }
}
