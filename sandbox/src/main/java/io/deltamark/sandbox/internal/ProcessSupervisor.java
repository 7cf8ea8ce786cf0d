package io.deltamark.sandbox.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.sandbox.SandboxException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a workspace's programs one at a time under the server's account, and registers each with the
 * {@link CleanupProcess}.
 */
public final class ProcessSupervisor {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);
  private static final int LOG_LINES_SHOWN = 12;
  private static final Set<String> INHERITED_VARIABLES =
      Set.of("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TZ");

  /**
   * Delays a program until the clean-up process knows its id. Otherwise a JVM that died in between
   * would leave it running.
   */
  private static final List<String> GATE =
      List.of("/bin/sh", "-c", "read -r go && exec \"$@\"", "deltamark-gate");

  private final ServerWorkspace workspace;
  private @Nullable Process process;
  private CompletableFuture<?> exitReported = CompletableFuture.completedFuture(true);
  private String name = "";
  private long logStart;

  ProcessSupervisor(ServerWorkspace workspace) {
    this.workspace = workspace;
  }

  /** Runs a program to its successful end. {@code abort} is sent if the workspace closes first. */
  public void run(List<String> command, UnixSignal abort) {
    Process started = spawn(command, abort);
    awaitExit();
    if (started.exitValue() != 0) {
      throw failure("failed with exit code " + started.exitValue());
    }
  }

  /** Starts a server and waits until {@code ready} holds for its process id. */
  public void start(List<String> command, UnixSignal abort, LongPredicate ready) {
    Process started = spawn(command, abort);
    await("start", () -> !started.isAlive() || ready.test(started.pid()));
    if (!started.isAlive()) {
      throw failure("did not start");
    }
  }

  public boolean isRunning() {
    return process != null && process.isAlive();
  }

  /** Sends signals, in order, to the running process, if any. */
  public void signal(UnixSignal... signals) {
    for (UnixSignal signal : signals) {
      if (process != null && process.isAlive()) {
        // The process may end by itself at any moment, so a failed kill is not an error.
        var unused = ExternalPrograms.tryOutput(signal.commandFor(process));
      }
    }
  }

  public void killChildren() {
    if (process != null && process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Sends signals, in order, and waits for the process to end. */
  public void endWith(UnixSignal... signals) {
    signal(signals);
    awaitExit();
  }

  private void awaitExit() {
    await("end", exitReported::isDone);
  }

  /** Waits for the running program to reach a state; {@code goal} is a verb for the error. */
  public void await(String goal, BooleanSupplier reached) {
    long start = System.nanoTime();
    while (!reached.getAsBoolean()) {
      if (System.nanoTime() - start > TIMEOUT.toNanos()) {
        throw failure("did not " + goal + " within " + TIMEOUT.toSeconds() + " s");
      }
      try {
        Thread.sleep(10);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SandboxException("Interrupted while waiting for " + name + " to " + goal, e);
      }
    }
  }

  /** Everything that this workspace's programs have printed. */
  public String log() {
    return logFrom(0);
  }

  /** The lines of a server's process-id file; none until it has been written. */
  public static List<String> readPidFile(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException notYetWritten) {
      return List.of();
    }
  }

  private Process spawn(List<String> command, UnixSignal abort) {
    if (!Files.exists(workspace.root())) {
      throw new SandboxException("The server is closed. Launch a new one.");
    }
    awaitExit();
    name = Path.of(command.get(0)).getFileName().toString();
    List<String> gated = new ArrayList<>(ExternalPrograms.newSessionPrefix());
    gated.addAll(GATE);
    gated.addAll(workspace.account().wrapCommand(command));
    ProcessBuilder builder =
        new ProcessBuilder(gated)
            .directory(workspace.home().toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(workspace.log().toFile()));
    builder.environment().keySet().retainAll(INHERITED_VARIABLES);
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("HOME", workspace.home().toString());
    builder.environment().put("TMPDIR", workspace.home().toString());
    try {
      logStart = Files.size(workspace.log());
      Process started = builder.start();
      process = started;
      try (OutputStream gate = started.getOutputStream()) {
        workspace.cleanupProcess().watch(started, abort);
        exitReported = started.onExit().thenRun(workspace.cleanupProcess()::forget);
        gate.write('\n');
      }
      return started;
    } catch (IOException e) {
      throw new SandboxException("Cannot run " + name, e);
    }
  }

  private SandboxException failure(String what) {
    List<String> lines = logFrom(logStart).lines().filter(line -> !line.isBlank()).toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size());
    return new SandboxException(name + " " + what + ". Its log ends:\n" + String.join("\n", last));
  }

  private String logFrom(long offset) {
    try (var log = Files.newInputStream(workspace.log())) {
      log.skipNBytes(offset);
      return new String(log.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new SandboxException("Cannot read the log of " + name, e);
    }
  }
}
