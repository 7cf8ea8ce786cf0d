package io.deltamark.cli.command;

import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.pipeline.FollowOptions;
import io.deltamark.core.RefusedException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --follow} and the flags that go with it. */
public final class FollowFlags {
  private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(1);
  private static final String LOOPBACK = "127.0.0.1";

  @Option(
      names = "--follow",
      order = 10,
      description = "Keep pulling, through restarts and cut connections, until SIGTERM or Ctrl-C.")
  public boolean follow;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      order = 11,
      description = "With --follow, the time from one pull to the next. Default: 1s.")
  @Nullable String interval;

  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      order = 13,
      description =
          "With --follow, serve /metrics for Prometheus, and /health. 0 takes any free port.")
  @Nullable String metricsPort;

  @Option(
      names = "--metrics-host",
      paramLabel = "ADDRESS",
      order = 14,
      description = "The address to serve them on. Default: " + LOOPBACK + ".")
  @Nullable String metricsHost;

  /** How to follow; empty for a single pull. */
  public Optional<FollowOptions> read(Settings settings, ChosenTables tables) {
    if (!follow) {
      requireAbsent(Setting.INTERVAL, interval);

      requireAbsent(Setting.METRICS_PORT, metricsPort);
      requireAbsent(Setting.METRICS_HOST, metricsHost);
      return Optional.empty();
    }
    String host = settings.get(Setting.METRICS_HOST, metricsHost).orElse(LOOPBACK);
    return Optional.of(
        new FollowOptions(
            settings.get(Setting.INTERVAL, interval).orElse(DEFAULT_INTERVAL),
            tables.isGiven() ? Optional.of(tables.selector()) : Optional.empty(),
            settings
                .get(Setting.METRICS_PORT, metricsPort)
                .map(port -> new InetSocketAddress(host, port))));
  }

  private static void requireAbsent(Setting<?> setting, @Nullable String flag) {
    if (flag != null) {
      throw new RefusedException(
          setting.flag(), "it has no effect on a single pull", "Add --follow, or leave it out");
    }
  }
}
