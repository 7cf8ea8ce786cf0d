package io.deltamark.sandbox.internal;

import java.util.List;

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

  /** The command that sends this signal to a process. */
  public List<String> commandFor(Process process) {
    return List.of("/bin/sh", "-c", "kill -" + argument() + " " + process.pid());
  }
}
