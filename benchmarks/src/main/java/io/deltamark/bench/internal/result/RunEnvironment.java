package io.deltamark.bench.internal.result;

import com.sun.management.OperatingSystemMXBean;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.text.Printable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where and when a run took place.
 *
 * @param machine the one that the benchmark ran on, which is the server's only if it is a throwaway
 * @param throwawaySettings what differs from the defaults, on a server of the benchmark's own
 */
public record RunEnvironment(
    Instant started,
    String server,
    String machine,
    Optional<Map<String, String>> throwawaySettings) {

  public static RunEnvironment of(
      Session session, Optional<Map<String, String>> throwawaySettings) {
    String server =
        Printable.escape(session.call(() -> describeServer(session.connection().getMetaData())));
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    return new RunEnvironment(now, server, describeMachine(), throwawaySettings);
  }

  private static String describeServer(DatabaseMetaData database) throws SQLException {
    String version = database.getDatabaseProductVersion().lines().findFirst().orElse("");
    String product = database.getDatabaseProductName();
    return version.startsWith(product) ? version : product + " " + version.split("[ -]")[0];
  }

  /** The server and the machine, in a line. */
  public String summary() {
    return throwawaySettings.isPresent()
        ? server + ", throwaway, on " + machine
        : server + ", measured from " + machine;
  }

  public static long physicalMemory() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  private static String describeMachine() {
    return "%s × %s, %s, %s"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            processor(),
            UnitFormat.bytes((double) physicalMemory()),
            System.getProperty("os.name"));
  }

  private static String processor() {
    String architecture = System.getProperty("os.arch");
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip().replace("(R)", ""))
          .findFirst()
          .orElse(architecture);
    } catch (IOException notLinux) {
      return architecture;
    }
  }
}
