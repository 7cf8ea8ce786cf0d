package io.deltamark.core.postgresql;

import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.url.UrlScheme;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.postgresql.jdbcurlresolver.PgServiceConfParser;

/** URLs, variables and files as libpq reads them. The driver itself reads {@code ~/.pgpass}. */
final class PostgresqlUrlScheme implements UrlScheme {
  private static final String DEFAULT_PORT = "5432";
  private static final List<String> SOCKET_FOLDERS = List.of("/var/run/postgresql", "/tmp");

  private static final Map<String, String> DRIVER_NAMES =
      Map.of(
          "application_name", "ApplicationName",
          "channel_binding", "channelBinding",
          "gssencmode", "gssEncMode",
          "krbsrvname", "kerberosServerName",
          "require_auth", "requireAuth",
          "sslnegotiation", "sslNegotiation",
          "ssl-mode", "sslmode",
          "ssl_mode", "sslmode");

  private static final Map<String, String> SERVER_TYPES =
      Map.of(
          "read-write", "primary",
          "read-only", "secondary",
          "standby", "secondary",
          "prefer-standby", "preferSecondary");

  /** The options that libpq also reads from a variable, such as {@code PGSSLMODE}. */
  private static final List<String> FROM_VARIABLES =
      List.of(
          HOST,
          PORT,
          "user",
          "password",
          "sslmode",
          "sslcert",
          "sslkey",
          "sslrootcert",
          "sslcrl",
          "sslcrldir",
          "sslnegotiation",
          "ssl_min_protocol_version",
          "requiressl",
          "requirepeer",
          "require_auth",
          "channel_binding",
          "gssencmode",
          "krbsrvname",
          "target_session_attrs");

  @Override
  public List<String> prefixes() {
    return List.of("jdbc:postgresql:", "postgresql:", "postgres:");
  }

  @Override
  public String driverClass() {
    return "org.postgresql.Driver";
  }

  @Override
  public boolean isPercentEncoded() {
    return true;
  }

  // A statement prepared on the server would not survive a pooler in transaction mode.
  @Override
  public Map<String, String> defaults() {
    return Map.of(
        "ApplicationName", "deltamark",
        "tcpKeepAlive", "true",
        "prepareThreshold", "0",
        "loginTimeout", "30");
  }

  @Override
  public Map<String, String> toDriverOptions(Map<String, String> options) {
    Map<String, String> translated = new LinkedHashMap<>();
    options.forEach(
        (name, value) -> {
          String lower = name.toLowerCase(Locale.ROOT);
          switch (DRIVER_NAMES.getOrDefault(lower, lower)) {
            case "sslmode" -> translated.put("sslmode", tlsMode(value));
            case "requiressl" ->
                translated.putIfAbsent(
                    "sslmode", value.matches("(?i)1|true") ? "require" : "prefer");
            case "target_session_attrs" ->
                translated.put("targetServerType", SERVER_TYPES.getOrDefault(value, value));
            case "load_balance_hosts" ->
                translated.put("loadBalanceHosts", Boolean.toString(value.equals("random")));
            case "connect_timeout" ->
                translated.putAll(Map.of("connectTimeout", value, "loginTimeout", value));
            default -> translated.put(DRIVER_NAMES.getOrDefault(lower, name), value);
          }
        });
    if (translated.remove("sslrootcert", "system")) {
      translated.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
      translated.putIfAbsent("sslmode", "verify-full");
    }
    // libpq checks the server's certificate whenever it has a root to check it by.
    if (translated.containsKey("sslrootcert")
        && Files.exists(Path.of(translated.get("sslrootcert")))) {
      translated.replace("sslmode", "require", "verify-ca");
    }
    return translated;
  }

  private static String tlsMode(String written) {
    String mode = written.toLowerCase(Locale.ROOT).replace('_', '-');
    return switch (mode) {
      case "preferred" -> "prefer";
      case "required" -> "require";
      case "disabled" -> "disable";
      case "verify-identity" -> "verify-full";
      default -> mode;
    };
  }

  @Override
  public boolean isKnownOption(String option, Set<String> listed) {
    return listed.contains(option) || option.equals("service");
  }

  @Override
  public Map<String, String> fromEnvironment(
      Map<String, String> given, Map<String, String> environment) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String name : FROM_VARIABLES) {
      String variable = "PG" + name.replace("_", "").toUpperCase(Locale.ROOT);
      settings.put(name, environment.getOrDefault(variable, ""));
    }
    settings.put(DATABASE, environment.getOrDefault("PGDATABASE", ""));
    settings.put("connect_timeout", environment.getOrDefault("PGCONNECT_TIMEOUT", ""));
    settings.values().removeIf(String::isEmpty);
    String service = given.getOrDefault("service", environment.getOrDefault("PGSERVICE", ""));
    if (!service.isEmpty()) {
      settings.putAll(service(service));
    }
    if (given.containsKey("ssl")) {
      settings.remove("sslmode");
    }
    String port = given.getOrDefault(PORT, settings.getOrDefault(PORT, DEFAULT_PORT));
    SOCKET_FOLDERS.stream()
        .filter(folder -> Files.exists(Path.of(folder, socketName(port))))
        .findFirst()
        .ifPresent(folder -> settings.putIfAbsent(HOST, folder));
    return settings;
  }

  private static Map<String, String> service(String name) {
    Properties found = PgServiceConfParser.getServiceProperties(name);
    if (found == null) {
      throw new RefusedException(
          "service " + name,
          "no pg_service.conf defines it in terms that the driver knows",
          "Check ~/.pg_service.conf, PGSERVICEFILE and PGSYSCONFDIR");
    }
    Map<String, String> parts = Map.of("PGHOST", HOST, "PGPORT", PORT, "PGDBNAME", DATABASE);
    Map<String, String> settings = new TreeMap<>();
    found
        .stringPropertyNames()
        .forEach(key -> settings.put(parts.getOrDefault(key, key), found.getProperty(key)));
    return settings;
  }

  @Override
  public Map<String, String> socketOptions(String folder, String port) {
    return new TreeMap<>(
        Map.of(
            "socketFactory", "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg",
            "socketFactoryArg", folder + "/" + socketName(port.isEmpty() ? DEFAULT_PORT : port),
            // As with libpq, a TLS mode does not apply to a socket.
            "sslmode", "disable"));
  }

  private static String socketName(String port) {
    return ".s.PGSQL." + port;
  }
}
