package io.deltamark.sandbox.faults;

import io.deltamark.sandbox.internal.ExternalPrograms;
import io.deltamark.sandbox.internal.UnixSignal;

/** Suspends a process with SIGSTOP until this is closed, as a sleeping laptop would. */
public final class SuspendedProcess implements AutoCloseable {
  private final Process process;

  private SuspendedProcess(Process process) {
    this.process = process;
  }

  public static SuspendedProcess of(Process process) {
    send(UnixSignal.STOP, process);
    return new SuspendedProcess(process);
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      send(UnixSignal.CONT, process);
    }
  }

  private static void send(UnixSignal signal, Process process) {
    ExternalPrograms.output(new ProcessBuilder(signal.commandFor(process)));
  }
}
