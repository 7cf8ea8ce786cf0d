package io.deltamark.contract.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.contract.Background;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The {@code deltamark} program in a process of its own. Nobody reads its output unless asked. */
public final class Command implements AutoCloseable {
  private final Process process;
  private final Path log;

  private Command(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  /** Starts it in a folder, where its messages are appended to the file {@code command.log}. */
  public static Command start(Path folder, Map<String, String> environment, String arguments) {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                System.getProperty("java.class.path"),
                io.deltamark.cli.Main.class.getName()));
    line.addAll(List.of(arguments.split(" ")));
    Path log = folder.resolve("command.log");
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    try {
      return new Command(builder.start(), log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Process process() {
    return process;
  }

  public String messages() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a condition, failing at once if the program ends. */
  public void until(Callable<Boolean> condition) {
    Background.until(() -> !process.isAlive() || condition.call());
    assertThat(process.isAlive()).as("it still runs, after: %s", messages()).isTrue();
  }

  public int exitCode() {
    Background.until(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGTERM, and returns the exit code. */
  public int terminate() {
    process.toHandle().destroy();
    return exitCode();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
