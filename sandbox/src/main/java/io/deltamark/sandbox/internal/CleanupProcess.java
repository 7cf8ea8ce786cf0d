package io.deltamark.sandbox.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.sandbox.SandboxException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A shell process that outlives the JVM just long enough to clean up; see {@code janitor.sh}. */
final class CleanupProcess implements AutoCloseable {
  private final Path folder;
  private final Process shell;
  private final Thread shutdownHook = new Thread(this::cleanUp, "sandbox-cleanup");

  /** Takes charge of a folder that is about to be created. */
  CleanupProcess(Path folder) throws IOException {
    this.folder = folder;
    List<String> command = new ArrayList<>(ExternalPrograms.newSessionPrefix());
    command.addAll(List.of("/bin/sh", "-c", script(), "deltamark-janitor", folder.toString()));
    shell = new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true).start();
    if (shell.getInputStream().readNBytes("ready\n".length()).length == 0) {
      throw new IOException("the clean-up shell did not start");
    }
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  /** Tells the shell which process to end, and with which signal, before it removes the folder. */
  void watch(Process process, UnixSignal signal) throws IOException {
    send(signal.argument() + " " + process.pid());
  }

  /** Forgets the process once it has ended, since its id will be reused. */
  void forget() {
    try {
      send("");
    } catch (IOException alreadyCleaningUp) {
      // It will find that the process has gone.
    }
  }

  private void send(String line) throws IOException {
    shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
    shell.getOutputStream().flush();
  }

  @Override
  public void close() {
    cleanUp();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The hook finds nothing left to do.
    }
    if (folder.toFile().exists()) {
      throw new SandboxException("Cannot remove " + folder + ". Delete it by hand.");
    }
  }

  private void cleanUp() {
    try {
      shell.getOutputStream().close();
    } catch (IOException brokenPipe) {
      // The shell has ended; close() reports a folder that is left.
    }
    shell.onExit().join();
  }

  private static String script() throws IOException {
    try (InputStream script =
        Objects.requireNonNull(CleanupProcess.class.getResourceAsStream("janitor.sh"))) {
      return new String(script.readAllBytes(), UTF_8);
    }
  }
}
