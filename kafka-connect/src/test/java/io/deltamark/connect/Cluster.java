package io.deltamark.connect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.deltamark.core.text.Json;
import io.deltamark.sandbox.Server;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.common.Uuid;

/**
 * A KRaft broker and distributed workers, each a process on loopback. The workers have Deltamark
 * only from the built zip.
 */
final class Cluster implements AutoCloseable {
  final String broker;
  private final Path folder;
  private final List<String> jvmOptions;
  private final List<Process> processes = new ArrayList<>();
  private final Map<String, Process> workers = new LinkedHashMap<>();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Cluster(Path folder, String... jvmOptions) throws IOException, InterruptedException {
    this.folder = folder;
    this.broker = Server.HOST + ":" + freePort();
    this.jvmOptions = List.of(jvmOptions);
    unzip(Path.of(System.getProperty("deltamark.plugin")), folder.resolve("plugins"));
    String controller = Server.HOST + ":" + freePort();
    String settings =
        Files.writeString(
                folder.resolve("broker.properties"),
                """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@%2$s
        listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
        advertised.listeners=PLAINTEXT://%1$s
        controller.listener.names=CONTROLLER
        log.dirs=%3$s
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        group.initial.rebalance.delay.ms=0
        log.cleaner.dedupe.buffer.size=4194304
        """
                    .formatted(broker, controller, folder.resolve("data")))
            .toString();
    assertThat(
            start(
                    "format",
                    "kafka.tools.StorageTool",
                    "format",
                    "--cluster-id=" + Uuid.randomUuid(),
                    "--config",
                    settings)
                .waitFor())
        .as(this::logs)
        .isZero();
    start("broker", "kafka.Kafka", settings);
  }

  /** Starts workers of one group, and waits until they answer. */
  void startWorkers(int count, boolean exactlyOnce) throws IOException {
    for (int i = 0; i < count; i++) {
      int port = freePort();
      Path settings =
          Files.writeString(
              folder.resolve("worker" + port + ".properties"),
              """
          bootstrap.servers=%1$s
          listeners=http://%2$s:%3$d
          rest.advertised.host.name=%2$s
          plugin.path=%4$s
          plugin.discovery=service_load
          exactly.once.source.support=%5$s
          group.id=connect-%5$s
          config.storage.topic=configs-%5$s
          offset.storage.topic=offsets-%5$s
          status.storage.topic=statuses-%5$s
          config.storage.replication.factor=1
          offset.storage.replication.factor=1
          status.storage.replication.factor=1
          offset.storage.partitions=1
          status.storage.partitions=1
          offset.flush.interval.ms=500
          session.timeout.ms=6000
          heartbeat.interval.ms=500
          scheduled.rebalance.max.delay.ms=0
          key.converter=org.apache.kafka.connect.json.JsonConverter
          value.converter=org.apache.kafka.connect.json.JsonConverter
          """
                  .formatted(
                      broker,
                      Server.HOST,
                      port,
                      folder.resolve("plugins"),
                      exactlyOnce ? "enabled" : "disabled"));
      workers.put(
          Server.HOST + ":" + port,
          start(
              "worker" + port,
              "org.apache.kafka.connect.cli.ConnectDistributed",
              settings.toString()));
    }
    workers.forEach(
        (address, process) ->
            Shop.soon()
                .ignoreException(UncheckedIOException.class)
                .until(
                    () -> {
                      assertThat(process.isAlive()).as(this::logs).isTrue();
                      return send(address, "GET", "/health", "").statusCode() == 200;
                    }));
  }

  /** Kills the worker at this address with no chance to commit. */
  void kill(String address) {
    workers.remove(address).destroyForcibly().onExit().join();
  }

  void killWorkers() {
    List.copyOf(workers.keySet()).forEach(this::kill);
  }

  /** Asks a worker, again and again while the group is rebalancing. */
  JsonNode call(String method, String path, Object body) {
    String text =
        Shop.soon()
            .ignoreException(UncheckedIOException.class)
            .until(
                () -> {
                  HttpResponse<String> response =
                      send(workers.keySet().iterator().next(), method, path, Json.write(body));
                  assertThat(response.statusCode()).as(response.body()).isNotEqualTo(400);
                  return response;
                },
                response -> response.statusCode() < 300)
            .body();
    return Topic.parse(text.isEmpty() ? "{}" : text);
  }

  void configure(Map<String, String> connector) {
    call("PUT", "/connectors/" + connector.get("name") + "/config", connector);
  }

  List<JsonNode> tasks(String connector) {
    return StreamSupport.stream(
            call("GET", "/connectors/" + connector + "/status", "").path("tasks").spliterator(),
            false)
        .toList();
  }

  /** Waits until so many tasks run, and returns their workers. Fails at once if one has failed. */
  List<String> awaitRunning(String connector, int count) {
    return Shop.soon()
        .until(
            () -> {
              requireHealthy(connector);
              return tasks(connector).stream()
                  .filter(task -> task.path("state").asText().equals("RUNNING"))
                  .map(task -> task.path("worker_id").asText())
                  .filter(workers::containsKey)
                  .toList();
            },
            running -> running.size() == count);
  }

  void requireHealthy(String connector) {
    JsonNode status = call("GET", "/connectors/" + connector + "/status", "");
    if (status.findValuesAsText("state").contains("FAILED")) {
      throw new IllegalStateException(status.findValuesAsText("trace").toString());
    }
  }

  private HttpResponse<String> send(String address, String method, String path, String body)
      throws InterruptedException {
    try {
      return http.send(
          HttpRequest.newBuilder(URI.create("http://" + address + path))
              .timeout(Duration.ofSeconds(60))
              .header("Content-Type", "application/json")
              .method(
                  method,
                  method.equals("PUT")
                      ? HttpRequest.BodyPublishers.ofString(body)
                      : HttpRequest.BodyPublishers.noBody())
              .build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process start(String name, String... mainAndArguments) throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                entry ->
                    entry.endsWith("test-classes")
                        || (entry.endsWith(".jar")
                            && !Path.of(entry)
                                .getFileName()
                                .toString()
                                .matches("(deltamark|liquibase|HikariCP|jackson-jr).*")))
            .collect(joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", classPath, ExitWithParent.class.getName()));
    command.addAll(List.of(mainAndArguments));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile())
            .start();
    processes.add(process);
    return process;
  }

  /** The end of what each process has logged. */
  String logs() {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".log")).toList()) {
        String text = Files.readString(file);
        all.append(file.getFileName())
            .append(":\n")
            .append(text, Math.max(0, text.length() - 3000), text.length());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all.toString();
  }

  private static void unzip(Path zip, Path into) throws IOException {
    try (FileSystem archive = FileSystems.newFileSystem(zip);
        Stream<Path> entries = Files.walk(archive.getPath("/"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        Path file = into.resolve(entry.toString().substring(1));
        Files.createDirectories(file.getParent());
        Files.copy(entry, file);
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
