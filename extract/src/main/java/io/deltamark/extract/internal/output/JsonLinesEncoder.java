package io.deltamark.extract.internal.output;

import io.deltamark.extract.Change;
import io.deltamark.extract.StreamSink;

/** Writes the lines that a pull prints. */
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

  @Override
  public void finish() {
    flush();
  }
}
