package io.deltamark.sandbox.faults;

import io.deltamark.sandbox.internal.Programs;
import io.deltamark.sandbox.internal.Signal;

/** Holds a process still, as SIGSTOP or a sleeping laptop does, until it is closed. */
public final class Suspension implements AutoCloseable {
  private final Process process;

  private Suspension(Process process) {
    this.process = process;
  }

  public static Suspension of(Process process) {
    send(Signal.STOP, process);
    return new Suspension(process);
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      send(Signal.CONT, process);
    }
  }

  private static void send(Signal signal, Process process) {
    Programs.output(new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " " + process.pid()));
  }
}
