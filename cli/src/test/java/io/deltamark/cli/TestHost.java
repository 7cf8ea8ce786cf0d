package io.deltamark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.UserPrompt;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that lives in the test's own JVM. */
final class TestHost implements CommandHost {
  final Map<String, String> variables = new HashMap<>();
  final List<String> questions = new ArrayList<>();
  private final Path folder;
  private final ByteArrayOutputStream data = new ByteArrayOutputStream();
  private final List<String> messages = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Runnable> stop = new CompletableFuture<>();
  private OutputStream out = data;
  private Optional<String> answer = Optional.empty();

  TestHost(Path folder) {
    this.folder = folder;
  }

  /** Puts a person at a terminal, who gives this answer to every question. */
  TestHost answering(String text) {
    answer = Optional.of(text);
    return this;
  }

  TestHost with(String variable, String value) {
    variables.put(variable, value);
    return this;
  }

  TestHost writingTo(OutputStream stream) {
    out = stream;
    return this;
  }

  /** Runs a command whose arguments hold no space, followed by some that may. */
  Outcome run(String command, String... more) {
    Stream<String> words = command.isEmpty() ? Stream.empty() : Arrays.stream(command.split(" "));
    int code =
        Cli.run(this, Stream.concat(words, Arrays.stream(more)).toArray(String[]::new)).number();
    return new Outcome(code, data(), messages());
  }

  String data() {
    return data.toString(UTF_8);
  }

  String messages() {
    return String.join("\n", messages);
  }

  /** Does what SIGTERM does, once the command listens for it. */
  void terminate() {
    stop.thenAccept(Runnable::run).orTimeout(30, TimeUnit.SECONDS).join();
  }

  @Override
  public Map<String, String> environment() {
    return variables;
  }

  @Override
  public Path workingFolder() {
    return folder;
  }

  @Override
  public OutputStream out() {
    return out;
  }

  @Override
  public void printMessage(String line) {
    messages.add(line);
  }

  @Override
  public void onStop(Runnable action) {
    stop.complete(action);
  }

  @Override
  public Optional<UserPrompt> prompt() {
    return answer.map(
        text ->
            new UserPrompt() {
              @Override
              public String ask(String question) {
                questions.add(question);
                return text;
              }

              @Override
              public String askSecret(String question) {
                return ask("(hidden) " + question);
              }
            });
  }
}
