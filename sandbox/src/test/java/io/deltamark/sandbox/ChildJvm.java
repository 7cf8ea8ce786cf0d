package io.deltamark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.deltamark.sandbox.internal.ExternalPrograms;
import io.deltamark.sandbox.internal.ServerAccount;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@link LaunchingProgram} in a JVM of its own, with a temporary folder of its own. */
final class ChildJvm implements AutoCloseable {
  enum User {
    ROOT,
    PLAIN
  }

  private final Process process;
  private final Path temporary;

  ChildJvm(Path stage, User user, Map<String, String> environment, String... arguments)
      throws IOException {
    ServerAccount unprivileged = ServerAccount.forServers();
    assumeTrue(user == User.PLAIN || unprivileged.isSeparate(), "The tests do not run as root");
    temporary = Files.createTempDirectory(stage, "temp files ");
    run("chmod", "1777", temporary.toString());

    List<String> command = new ArrayList<>();
    // A build started in the background ignores SIGINT, and its children would inherit that.
    if (ExternalPrograms.tryOutput(List.of("env", "--default-signal=INT", "true")).isPresent()) {
      command.addAll(List.of("env", "--default-signal=INT"));
    }
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            stage.resolve("classes") + File.pathSeparator + stage.resolve("*"),
            LaunchingProgram.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(user == User.PLAIN ? unprivileged.wrapCommand(command) : command)
            .directory(stage.toFile())
            .redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("DELTAMARK_") || name.endsWith("_OPTIONS"));
    builder.environment().putAll(environment);
    process = builder.start();
  }

  /** Copies the class path to where any user can read it. */
  static void prepare(Path stage) throws IOException {
    Path classes = Files.createDirectory(stage.resolve("classes"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (Files.isDirectory(Path.of(entry))) {
        run("cp", "-R", entry + "/.", classes.toString());
      } else if (entry.endsWith(".jar")) {
        run("cp", entry, stage.toString());
      }
    }
    run("chmod", "-R", "a+rX", stage.toString());
  }

  static void run(String... command) {
    var unused = ExternalPrograms.output(new ProcessBuilder(command));
  }

  String readLine() throws IOException {
    return process.inputReader(UTF_8).readLine();
  }

  void closeServer() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
  }

  void signalAndAwaitExit(String signal) throws InterruptedException {
    run("sh", "-c", "kill -" + signal + " " + process.pid());
    process.waitFor();
  }

  List<ProcessHandle> processes() {
    return process.descendants().toList();
  }

  Path temporary() {
    return temporary;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
