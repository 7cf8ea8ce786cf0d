package io.deltamark.sandbox.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.sandbox.SandboxException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Finds and runs short-lived programs. */
public final class ExternalPrograms {
  private ExternalPrograms() {}

  /** The folders on PATH, then the system folders that a plain user's PATH tends to lack. */
  public static List<Path> searchPath() {
    String path = System.getenv().getOrDefault("PATH", "") + ":/usr/bin:/bin:/usr/sbin:/sbin";
    return Arrays.stream(path.split(File.pathSeparator))
        .map(Path::of)
        .filter(Path::isAbsolute)
        .distinct()
        .toList();
  }

  public static Optional<Path> find(String name, List<Path> folders) {
    return folders.stream()
        .map(folder -> folder.resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** The {@code bin} folder of each installation in {@code parent} whose name has this prefix. */
  public static List<Path> binFolders(String parent, String prefix) {
    try (Stream<Path> entries = Files.list(Path.of(parent))) {
      return entries
          .filter(entry -> entry.getFileName().toString().startsWith(prefix))
          .map(entry -> entry.resolve("bin"))
          .sorted()
          .toList();
    } catch (IOException absentOrUnreadable) {
      return List.of();
    }
  }

  /**
   * The prefix that runs a program in its own session, if the system has one. Without it, a signal
   * to the JVM's process group would also hit the program and cut the clean-up short.
   */
  static List<String> newSessionPrefix() {
    return find("setsid", searchPath()).map(Path::toString).stream().toList();
  }

  /** The standard output of a command, or nothing if it cannot run or fails. */
  public static Optional<String> tryOutput(List<String> command) {
    try {
      return Optional.of(output(new ProcessBuilder(command).directory(new File("/"))).strip());
    } catch (SandboxException failed) {
      if (Thread.currentThread().isInterrupted()) {
        throw failed;
      }
      return Optional.empty();
    }
  }

  /** The standard output of a command that must succeed. */
  public static String output(ProcessBuilder command) {
    String name = command.command().get(0);
    try {
      Process process = command.start();
      try {
        process.getOutputStream().close();
        FutureTask<String> output = drain(process.getInputStream());
        FutureTask<String> errors = drain(process.getErrorStream());
        int status = process.waitFor();
        if (status != 0) {
          String message = errors.get().isBlank() ? output.get() : errors.get();
          throw new SandboxException(
              name + " failed with exit code " + status + ": " + message.strip());
        }
        return output.get();
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException | ExecutionException e) {
      throw new SandboxException("Cannot run " + name, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SandboxException("Interrupted while running " + name, e);
    }
  }

  private static FutureTask<String> drain(InputStream stream) {
    FutureTask<String> text = new FutureTask<>(() -> new String(stream.readAllBytes(), UTF_8));
    Thread reader = new Thread(text, "sandbox-output");
    reader.setDaemon(true);
    reader.start();
    return text;
  }
}
