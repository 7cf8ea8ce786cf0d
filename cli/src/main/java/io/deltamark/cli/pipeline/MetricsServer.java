package io.deltamark.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.Lag;
import io.deltamark.extract.PipelineListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Serves a follower's tally to Prometheus at {@code /metrics}, and its health at {@code /health}.
 */
final class MetricsServer implements PipelineListener, AutoCloseable {
  private static final String PLAIN_TEXT = "text/plain; charset=utf-8";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final ExecutorService handlers = Executors.newFixedThreadPool(4);
  private final FollowerHealth tally;
  private final String host;
  private final HttpServer server;
  private final Set<TableName> registered = new HashSet<>();
  private volatile Lag lag = new Lag(Duration.ZERO, true);

  MetricsServer(InetSocketAddress address, FollowerHealth tally) {
    this.tally = tally;
    this.host = address.getHostString();
    // Without a limit, a few clients that never finish their request would take every handler.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw FailureException.of(
          host + ":" + address.getPort(), e, "Choose another --metrics-port or --metrics-host");
    }
    register();
    server.createContext("/", this::answer);
    server.setExecutor(handlers);
    server.start();
  }

  String url() {
    return "http://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + server.getAddress().getPort();
  }

  @Override
  public void lagging(Lag measured) {
    lag = measured;
  }

  @Override
  public void pulled(CompletedPull pull) {
    for (CompletedPull.TableChanges changes : pull.tables()) {
      TableName table = changes.table().name();
      boolean isNew = registered.add(table);
      for (Change.Operation operation : Change.Operation.values()) {
        if (isNew || changes.count(operation) > 0) {
          Counter.builder("deltamark.table.changes")
              .description("Changes in complete pulls, by table")
              .tags("schema", table.schema(), "table", table.name(), "op", operation.toString())
              .register(registry)
              .increment((double) changes.count(operation));
        }
      }
    }
  }

  private void register() {
    Gauge.builder("deltamark.lag", () -> lag.age().toMillis() / 1000.0)
        .baseUnit("seconds")
        .description("The age of the oldest change that this follower has not committed")
        .register(registry);
    Gauge.builder("deltamark.lag.is.upper.bound", () -> lag.isUpperBound() ? 1 : 0)
        .description("1 while that age is unknown, and the lag is the most that it can be")
        .register(registry);
    for (Change.Operation operation : Change.Operation.values()) {
      counter("changes", tally.changes(operation), "Changes in complete pulls")
          .tag("op", operation.toString())
          .register(registry);
    }
    counter("pull.failures", tally.failures, "Failures that were waited out").register(registry);
    counter("purged.rows", tally.purgedRows, "Audit rows that this follower purged")
        .register(registry);
    FunctionTimer.builder(
            "deltamark.pull",
            tally,
            all -> all.pulls.get(),
            all -> (double) all.pullNanos.get(),
            TimeUnit.NANOSECONDS)
        .description("Complete pulls, empty ones included, and the time that they took")
        .register(registry);
    Gauge.builder("deltamark.last.success.timestamp", () -> tally.lastSuccessMillis.get() / 1000.0)
        .baseUnit("seconds")
        .description("When the last pull was complete; 0 before the first")
        .register(registry);
    Gauge.builder("deltamark.uncaptured.tables", tally.uncapturedTables::get)
        .description("Tables found since the start that matched the table list and had no capture")
        .register(registry);
    Gauge.builder("deltamark.healthy", () -> tally.trouble().isEmpty() ? 1 : 0)
        .description("1 while /health answers 200")
        .register(registry);
    new JvmMemoryMetrics().bindTo(registry);
  }

  private static FunctionCounter.Builder<AtomicLong> counter(
      String name, AtomicLong count, String description) {
    return FunctionCounter.builder("deltamark." + name, count, AtomicLong::doubleValue)
        .description(description);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" ->
            send(exchange, HttpURLConnection.HTTP_OK, PROMETHEUS_TEXT, registry.scrape());
        case "/health" -> {
          Optional<String> trouble = tally.trouble();
          send(
              exchange,
              trouble.isEmpty() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
              PLAIN_TEXT,
              trouble.orElse("ok") + "\n");
        }
        default ->
            send(
                exchange,
                HttpURLConnection.HTTP_NOT_FOUND,
                PLAIN_TEXT,
                "Try /metrics or /health\n");
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, head ? -1 : body.length);
    if (!head) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    handlers.shutdownNow();
    registry.close();
  }
}
