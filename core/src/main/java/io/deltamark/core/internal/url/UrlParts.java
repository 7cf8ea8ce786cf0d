package io.deltamark.core.internal.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * A URL taken apart. An empty part is one that the URL leaves out.
 *
 * @param hosts each a name, perhaps with a colon and a port; a path stands for a Unix socket
 * @param opaque the whole address, if it is not of the form {@code //hosts/database}
 * @param options decoded, as the driver spells them, with the user and the secrets
 */
public record UrlParts(
    UrlScheme scheme,
    List<String> hosts,
    String database,
    String opaque,
    Map<String, String> options) {
  private static final Pattern SECRET = Pattern.compile("(?i)user|.*(password|secret|token|pwd).*");
  private static final Pattern PORT_SUFFIX = Pattern.compile(":[0-9]{1,5}\\z");

  /** Fills the missing parts from settings in the spelling of the database's own clients. */
  public UrlParts withDefaults(Map<String, String> settings) {
    Map<String, String> more = new LinkedHashMap<>(settings);
    List<String> otherHosts =
        List.of(requireNonNullElse(more.remove(UrlScheme.HOST), "").split(",", -1));
    List<String> ports =
        List.of(requireNonNullElse(more.remove(UrlScheme.PORT), "").split(",", -1));
    String otherDatabase = requireNonNullElse(more.remove(UrlScheme.DATABASE), "");
    boolean named = hosts.stream().anyMatch(host -> !name(host).isEmpty());
    List<String> chosen =
        named ? hosts : otherHosts.stream().map(host -> bracketed(host) + hosts.get(0)).toList();
    List<String> withPorts = new ArrayList<>();
    for (String host : chosen) {
      String port = ports.get(Math.min(withPorts.size(), ports.size() - 1));
      withPorts.add(
          port(host).isEmpty() && !port.isEmpty() && !host.startsWith("address=")
              ? host + ":" + port
              : host);
    }
    Map<String, String> all = new LinkedHashMap<>(options);
    scheme.toDriverOptions(more).forEach(all::putIfAbsent);
    return new UrlParts(
        scheme,
        withPorts,
        database.isEmpty() ? otherDatabase : database,
        opaque,
        scheme.toDriverOptions(all));
  }

  private static String bracketed(String host) {
    return host.contains(":") && !host.startsWith("/") && !host.startsWith("[")
        ? "[" + host + "]"
        : host;
  }

  public UrlParts with(String option, String value) {
    Map<String, String> all = new LinkedHashMap<>(options);
    all.put(option, value);
    return new UrlParts(scheme, hosts, database, opaque, all);
  }

  /** Its options, and its first host and port if it has them. */
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(options);
    settings.put(UrlScheme.HOST, name(hosts.get(0)));
    settings.put(UrlScheme.PORT, port(hosts.get(0)));
    settings.values().removeIf(String::isEmpty);
    return settings;
  }

  /** All that decides which database it reaches, and as whom. */
  public List<Object> destination() {
    return List.of(
        hosts, database, options.getOrDefault("user", ""), options.getOrDefault("localSocket", ""));
  }

  /** The JDBC URL, with no user or secret. */
  public String jdbcUrl() {
    Map<String, String> shown = new LinkedHashMap<>(options);
    shown.keySet().removeIf(SECRET.asMatchPredicate());
    String first = hosts.get(0);
    boolean socket = name(first).startsWith("/");
    if (socket) {
      shown.putAll(scheme.socketOptions(name(first), port(first)));
    }
    StringJoiner servers = new StringJoiner(",");
    for (String host : hosts) {
      boolean local = socket || name(host).isEmpty();
      servers.add(local ? "localhost" + host.substring(name(host).length()) : host);
    }
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    shown.forEach((name, value) -> query.add(value.isEmpty() ? name : name + "=" + encoded(value)));
    String path =
        !hasPlainDatabase()
            ? ""
            : scheme.isPercentEncoded() ? encoded(database).replace("/", "%2F") : database;
    return scheme.prefixes().get(0)
        + (opaque.isEmpty() ? "//" + servers + "/" + path : opaque)
        + query;
  }

  /** The user and secrets, which go to the driver as properties and not in the URL. */
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>(options);
    properties.keySet().removeIf(SECRET.asMatchPredicate().negate());
    if (!hasPlainDatabase()) {
      properties.put("database", database);
    }
    return properties;
  }

  private boolean hasPlainDatabase() {
    return scheme.isPercentEncoded() || !database.contains("?");
  }

  private String encoded(String text) {
    return scheme.isPercentEncoded()
        ? URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%2F", "/").replace("%24", "$")
        : text;
  }

  private static String name(String host) {
    return PORT_SUFFIX.matcher(host).replaceFirst("");
  }

  private static String port(String host) {
    return host.substring(name(host).length()).replace(":", "");
  }
}
