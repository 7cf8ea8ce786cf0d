package io.deltamark.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Dialects;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.url.DriverDataSource;
import io.deltamark.core.internal.url.UrlParts;
import io.deltamark.core.internal.url.UrlScheme;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** A database's address, with its secrets kept apart so that printing it is safe. */
public final class DatabaseUrl {
  private static final Pattern GUARDS =
      Pattern.compile("(?i).*(ssl|tls|auth|peer|encrypt|secur|gss|binding|cert).*");
  private static final Pattern OFF = Pattern.compile("(?i)0|false|no|off|disable|allow|prefer");
  private static final Pattern PYTHON_DRIVER = Pattern.compile("^(\\w+)\\+\\w+(?=://)");
  private static final Pattern ORACLE_LOGIN =
      Pattern.compile("(\"[^\"]+\"|[^/@]+)(?:/(\"[^\"]*\"|.*))?(@.*)", Pattern.DOTALL);

  private final UrlParts parts;

  private DatabaseUrl(UrlParts parts) {
    this.parts = parts;
  }

  /** Parses a JDBC URL, or a URI as libpq, the MySQL shell and SQLAlchemy write it. */
  public static DatabaseUrl parse(String text) {
    String url = PYTHON_DRIVER.matcher(text.strip()).replaceFirst("$1");
    for (Dialect dialect : Dialects.all()) {
      UrlScheme scheme = dialect.urlScheme();
      for (String prefix : scheme.prefixes()) {
        if (url.regionMatches(true, 0, prefix, 0, prefix.length())) {
          boolean decode = scheme.isPercentEncoded() || !prefix.startsWith("jdbc:");
          return parse(scheme, url.substring(prefix.length()), decode);
        }
      }
    }
    // The text is not repeated: there is no telling which part of it is a secret.
    throw refused("it is not the URL of a supported database");
  }

  private static DatabaseUrl parse(UrlScheme scheme, String rest, boolean decode) {
    Map<String, String> properties = new LinkedHashMap<>();
    UnaryOperator<String> decoder = decode ? DatabaseUrl::decode : UnaryOperator.identity();
    String tail =
        rest.startsWith("//") ? takeUserInfo(rest, properties) : takeOracleLogin(rest, properties);
    String[] addressAndQuery = tail.split("\\?", 2);
    String address = addressAndQuery[0];
    boolean holdsSecret = address.matches("(?is).*password\\s*=.*");
    if (address.isEmpty() || holdsSecret || (address.startsWith("//") && !hasValidHosts(address))) {
      throw refused("its host, port or database is malformed");
    }
    Map<String, String> options = new LinkedHashMap<>();
    for (String parameter :
        addressAndQuery.length == 1 ? new String[0] : addressAndQuery[1].split("&")) {
      String[] pair = parameter.split("=", 2);
      if (!parameter.isEmpty()) {
        options.put(pair[0], pair.length == 2 ? decoder.apply(pair[1]) : "");
      }
    }
    properties.forEach(options::putIfAbsent);
    if (!address.startsWith("//")) {
      return new DatabaseUrl(
          new UrlParts(scheme, List.of(""), "", address, scheme.toDriverOptions(options)));
    }
    String[] hostsAndPath = address.substring(2).split("/", 2);
    List<String> hosts = Stream.of(hostsAndPath[0].split(",", -1)).map(decoder).toList();
    String database =
        hostsAndPath.length == 1
            ? ""
            : decode ? databaseName(scheme, hostsAndPath[1]) : hostsAndPath[1];
    // Where both are given, an option beats the part that it stands for.
    UrlParts ofOptions = new UrlParts(scheme, List.of(""), "", "", Map.of());
    Map<String, String> ofAddress =
        new HashMap<>(new UrlParts(scheme, hosts, "", "", Map.of()).settings());
    ofAddress.put(UrlScheme.DATABASE, database);
    boolean overrides =
        Stream.of(UrlScheme.HOST, UrlScheme.PORT, UrlScheme.DATABASE)
            .anyMatch(options::containsKey);
    return new DatabaseUrl(
        overrides
            ? ofOptions.withDefaults(options).withDefaults(ofAddress)
            : new UrlParts(scheme, hosts, database, "", scheme.toDriverOptions(options)));
  }

  // Only a driver that decodes its own URLs takes a plus for a space, or minds a lone percent sign.
  private static String databaseName(UrlScheme scheme, String written) {
    return decode(
        scheme.isPercentEncoded()
            ? written
            : written.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"));
  }

  private static boolean hasValidHosts(String address) {
    String hosts = address.substring(2).split("/", 2)[0];
    String host = "(\\[[^\\]]+]|[^:,\\s]*)(:[0-9]{1,5})?";
    return hosts.startsWith("address=")
        || Arrays.stream(hosts.split(",")).allMatch(h -> h.matches(host));
  }

  private static String takeUserInfo(String rest, Map<String, String> properties) {
    // A password may hold a raw '/', '?' or '@'; a query starts at the first "?name=".
    Matcher query = Pattern.compile("\\?[\\w.]+=").matcher(rest);
    int at = rest.lastIndexOf('@', query.find() ? query.start() : rest.length());
    if (at < 0) {
      return rest;
    }
    String[] login = rest.substring(2, at).split(":", 2);
    properties.put("user", decode(login[0].replace("+", "%2B")));
    if (login.length == 2) {
      properties.put("password", decode(login[1].replace("+", "%2B")));
    }
    return "//" + rest.substring(at + 1);
  }

  private static String takeOracleLogin(String rest, Map<String, String> properties) {
    Matcher login = ORACLE_LOGIN.matcher(rest);
    if (!login.matches()) {
      return rest;
    }
    properties.put("user", login.group(1));
    if (login.group(2) != null) {
      properties.put("password", login.group(2).replaceAll("^\"(.*)\"$", "$1"));
    }
    return login.group(3);
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException quotesTheSecret) {
      throw new RefusedException(
          "URL", "it has a broken percent escape", "Write a percent sign as %25");
    }
  }

  private static RefusedException refused(String problem) {
    return new RefusedException(
        "URL",
        problem,
        "Use postgresql://user@host:5432/db, mysql://user@host:3306/db or a JDBC URL");
  }

  public Optional<String> user() {
    return Optional.ofNullable(parts.options().get("user"));
  }

  public boolean hasPassword() {
    return parts.options().containsKey("password");
  }

  public DatabaseUrl withPassword(String password) {
    return with("password", password);
  }

  public DatabaseUrl withUser(String user) {
    return with("user", user);
  }

  private DatabaseUrl with(String name, String value) {
    return new DatabaseUrl(parts.with(name, value));
  }

  /**
   * Fills in what it leaves out as the database's own client would: from libpq's variables and
   * {@code pg_service.conf}, or from {@code ~/.my.cnf}.
   */
  public DatabaseUrl withClientDefaults(Map<String, String> environment) {
    return new DatabaseUrl(
        parts.withDefaults(parts.scheme().fromEnvironment(parts.settings(), environment)));
  }

  /** Takes from there only how to connect, such as the TLS mode, and not where or as whom. */
  public DatabaseUrl withSecurityDefaults(Map<String, String> environment) {
    Map<String, String> settings =
        new LinkedHashMap<>(parts.scheme().fromEnvironment(parts.settings(), environment));
    settings
        .keySet()
        .removeAll(
            Set.of(
                UrlScheme.HOST, UrlScheme.PORT, UrlScheme.DATABASE, "user", "password", "socket"));
    return new DatabaseUrl(parts.withDefaults(settings));
  }

  /** Whether it names a host or an address of the driver's own. */
  public boolean namesServer() {
    return !parts.opaque().isEmpty() || parts.settings().containsKey(UrlScheme.HOST);
  }

  /** Whether both name the same servers, database and user. */
  public boolean hasSameDestination(DatabaseUrl other) {
    return parts.destination().equals(other.parts.destination());
  }

  /** The options that the driver does not know, and ignores. */
  public List<String> unknownOptions() {
    Set<String> given = new TreeSet<>(parts.options().keySet());
    given.removeAll(Set.of("user", "password"));
    // Oracle's addresses are opaque, and so are their options.
    Set<String> listed =
        given.isEmpty() || parts.opaque().startsWith("@") ? Set.of() : source().options();
    return given.stream().filter(option -> !parts.scheme().isKnownOption(option, listed)).toList();
  }

  /**
   * A data source that opens a new connection for each call, and loads only its own driver.
   *
   * @throws RefusedException if the driver would ignore an option that guards the connection
   */
  public DataSource dataSource() {
    requireSecurityOptionsKnown();
    return source();
  }

  /** Tries to connect, and tells whether the server refused the user or the password. */
  public boolean isLoginRefused() {
    try {
      dataSource().getConnection().close();
      return false;
    } catch (SQLException e) {
      return SqlErrors.kindOf(e) == Dialect.ErrorKind.LOGIN;
    }
  }

  /** Refuses an option that guards the connection, if the driver would ignore it. */
  public void requireSecurityOptionsKnown() {
    for (String option : unknownOptions()) {
      if (GUARDS.matcher(option).matches()
          && !OFF.matcher(requireNonNull(parts.options().get(option))).matches()) {
        throw new RefusedException(
            "URL",
            "the driver cannot honour the option " + option + ", and would connect without it",
            "Use the driver's own option, or leave it out");
      }
    }
  }

  private DriverDataSource source() {
    Map<String, String> all = new HashMap<>(parts.scheme().defaults());
    all.putAll(parts.properties());
    return new DriverDataSource(parts.scheme(), parts.jdbcUrl(), all);
  }

  /** The JDBC URL without user and secrets. */
  @Override
  public String toString() {
    return parts.jdbcUrl();
  }
}
