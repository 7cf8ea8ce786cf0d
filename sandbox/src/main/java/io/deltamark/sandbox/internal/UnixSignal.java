package io.deltamark.sandbox.internal;

/** The signals that servers are controlled with. Java itself can send only two of them. */
public enum UnixSignal {
  /** No signal: the process is left to finish. */
  NONE,
  INT,
  QUIT,
  TERM,
  KILL,
  STOP,
  CONT;

  /** The form that {@code kill} takes. */
  String argument() {
    return this == NONE ? "0" : name();
  }
}
