package io.deltamark.extract;

/** Writes lines to a stream, which it flushes at the end of each pull and never closes. */
public interface StreamSink extends ChangeSink {
  /** Writes out what is buffered, so that the output of a failed pull ends on a whole line. */
  void flush();
}
