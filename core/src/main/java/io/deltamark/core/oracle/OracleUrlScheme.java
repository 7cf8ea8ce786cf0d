package io.deltamark.core.oracle;

import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.url.UrlScheme;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The thin driver's URLs. */
final class OracleUrlScheme implements UrlScheme {
  @Override
  public List<String> prefixes() {
    return List.of("jdbc:oracle:thin:");
  }

  @Override
  public String driverClass() {
    return "oracle.jdbc.OracleDriver";
  }

  @Override
  public Map<String, String> defaults() {
    return Map.of(
        "v$session.program", "deltamark",
        "oracle.net.keepAlive", "true",
        // The operating system would wait two hours before it noticed a dead peer.
        "oracle.net.TCP_KEEPIDLE", "15",
        "oracle.net.TCP_KEEPINTERVAL", "5",
        "oracle.net.TCP_KEEPCOUNT", "3",
        "defaultRowPrefetch", "200");
  }

  @Override
  public Map<String, String> toDriverOptions(Map<String, String> options) {
    if (options.keySet().stream()
        .anyMatch(name -> name.matches("(?i)ssl([-_]?mode)?|requiressl|usessl"))) {
      throw new RefusedException("URL", "Oracle's driver has no TLS mode", "Use a tcps:// address");
    }
    return options;
  }

  /** The driver does not list all the options that it accepts, so none counts as unknown. */
  @Override
  public boolean isKnownOption(String option, Set<String> listed) {
    return true;
  }
}
