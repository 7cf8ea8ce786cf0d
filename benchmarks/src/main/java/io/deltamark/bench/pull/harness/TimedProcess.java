package io.deltamark.bench.pull.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A whole process, timed from its start to its end. */
public final class TimedProcess {
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final String name;
  private final ProcessBuilder command;
  private final Path output;
  private final Path errors;
  private int exitCode;

  /** Reads a program's output, and fails if it is wrong. */
  public interface OutputCheck {
    void read(InputStream output) throws IOException, InterruptedException;
  }

  TimedProcess(String name, ProcessBuilder command, Path folder) {
    this.name = name;
    this.output = folder.resolve(name + ".out");
    this.errors = folder.resolve(name + ".err");
    this.command = command.directory(folder.toFile()).redirectError(errors.toFile());
  }

  /** Takes another exit code than 0 for success. */
  public TimedProcess expectingExitCode(int code) {
    exitCode = code;
    return this;
  }

  /** Runs it into a file, which is checked afterwards so that the check takes no CPU from it. */
  public Duration time(OutputCheck check) throws IOException, InterruptedException {
    long started = System.nanoTime();
    Process process = command.redirectOutput(output.toFile()).start();
    try {
      awaitSuccess(process);
      Duration time = Duration.ofNanos(System.nanoTime() - started);
      try (InputStream written = Files.newInputStream(output)) {
        check.read(written);
      }
      return time;
    } finally {
      end(process);
      Files.delete(output);
    }
  }

  /** Runs it into a pipe that is checked meanwhile, for an output too large to keep. */
  public Duration timeThroughPipe(OutputCheck check) throws IOException, InterruptedException {
    long started = System.nanoTime();
    watch(
        process -> {
          check.read(process.getInputStream());
          awaitSuccess(process);
        });
    return Duration.ofNanos(System.nanoTime() - started);
  }

  /** Reads from it while it runs, and then ends it. */
  public void readThenKill(OutputCheck check) throws IOException, InterruptedException {
    watch(process -> check.read(process.getInputStream()));
  }

  private interface Watcher {
    void watch(Process process) throws IOException, InterruptedException;
  }

  private void watch(Watcher watcher) throws IOException, InterruptedException {
    Process process = command.redirectOutput(ProcessBuilder.Redirect.PIPE).start();
    try {
      watcher.watch(process);
    } catch (IllegalStateException e) {
      throw new IllegalStateException(
          e.getMessage() + "\n" + name + " said: " + Files.readString(errors), e);
    } finally {
      end(process);
    }
  }

  private void awaitSuccess(Process process) throws IOException, InterruptedException {
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException(name + " did not end: " + Files.readString(errors));
    }
    if (process.exitValue() != exitCode) {
      throw new IllegalStateException(
          name + " ended with exit " + process.exitValue() + ": " + Files.readString(errors));
    }
  }

  private static void end(Process process) throws InterruptedException {
    process.destroyForcibly().waitFor();
  }
}
