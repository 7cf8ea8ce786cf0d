package io.deltamark.cli.config;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.core.DatabaseUrl;
import io.deltamark.core.RefusedException;
import io.deltamark.core.files.TextFile;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.text.Printable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a database's URL together with its user and password, each from the strongest place. */
public final class LoginResolver {
  private static final int MAX_PASSWORD_FILE_BYTES = 1 << 16;

  /** The database at {@code --url}. */
  public static final LoginResolver SOURCE =
      new LoginResolver(Setting.URL, Setting.USER, Setting.PASSWORD, Setting.PASSWORD_FILE);

  /** The database at {@code --target}. */
  public static final LoginResolver TARGET =
      new LoginResolver(
          Setting.TARGET,
          Setting.TARGET_USER,
          Setting.TARGET_PASSWORD,
          Setting.TARGET_PASSWORD_FILE);

  private final Setting<DatabaseUrl> urlSetting;
  private final Setting<String> userSetting;
  private final Setting<String> passwordSetting;
  private final Setting<Path> fileSetting;

  private LoginResolver(
      Setting<DatabaseUrl> url,
      Setting<String> user,
      Setting<String> password,
      Setting<Path> passwordFile) {
    this.urlSetting = url;
    this.userSetting = user;
    this.passwordSetting = password;
    this.fileSetting = passwordFile;
  }

  /**
   * Fills a URL in from the environment, warns of its options, and asks for a password if need be.
   */
  public static DatabaseUrl completed(DatabaseUrl given, CommandHost host, String question) {
    DatabaseUrl url = filled(given, host);
    url.requireSecurityOptionsKnown();
    url.unknownOptions()
        .forEach(
            option ->
                host.printMessage(
                    "warning: the driver does not know the URL's option "
                        + Printable.escape(option)
                        + ", and ignores it."));
    return prompted(url, host, question);
  }

  /** The login that libpq's variables name, if they name a server or a database. */
  private static Optional<DatabaseUrl> ofVariables(Map<String, String> environment) {
    return Stream.of("PGHOST", "PGPORT", "PGDATABASE", "PGUSER", "PGSERVICE")
            .anyMatch(name -> !environment.getOrDefault(name, "").isEmpty())
        ? Optional.of(DatabaseUrl.parse("postgresql://"))
        : Optional.empty();
  }

  // Release 0.1.0 read no environment, and a URL that worked then must not lead elsewhere now.
  private static DatabaseUrl filled(DatabaseUrl given, CommandHost host) {
    DatabaseUrl filled = given.withClientDefaults(host.environment());
    if (filled.hasSameDestination(given)
        || !given.namesServer()
        || !connects(given.withSecurityDefaults(host.environment()))) {
      return filled;
    }
    host.printMessage(
        "warning: "
            + given
            + " works as it is, so its host, port, database and user were not filled in from the environment. Write them out to choose.");
    return given.withSecurityDefaults(host.environment());
  }

  private static boolean connects(DatabaseUrl url) {
    try {
      url.dataSource().getConnection().close();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private static DatabaseUrl prompted(DatabaseUrl given, CommandHost host, String question) {
    return host.prompt()
        .filter(prompt -> !given.hasPassword() && isRefused(given))
        .map(
            prompt ->
                given.withPassword(
                    prompt.askSecret(
                        question + given.user().map(name -> " for " + name).orElse("") + ": ")))
        .orElse(given);
  }

  private static boolean isRefused(DatabaseUrl url) {
    try {
      url.dataSource().getConnection().close();
      return false;
    } catch (SQLException e) {
      return SqlErrors.kindOf(e) == Dialect.ErrorKind.LOGIN;
    }
  }

  /** The URL, given the flags' texts or null; empty if there is none anywhere. */
  public Optional<DatabaseUrl> url(
      Settings settings,
      @Nullable String urlFlag,
      @Nullable String userFlag,
      @Nullable String passwordFileFlag) {
    return settings
        .find(urlSetting, urlFlag)
        .or(
            () ->
                ofVariables(settings.environment())
                    .filter(url -> urlSetting.equals(Setting.URL))
                    .map(url -> new Settings.Found<>(url, Settings.Origin.ENVIRONMENT)))
        .map(
            found -> {
              DatabaseUrl url = found.value();
              Optional<Settings.Found<String>> user = settings.find(userSetting, userFlag);
              if (user.isPresent()
                  && (url.user().isEmpty() || user.get().origin().compareTo(found.origin()) <= 0)) {
                url = url.withUser(user.get().value());
              }
              return withPassword(url, found.origin(), settings, passwordFileFlag);
            });
  }

  private DatabaseUrl withPassword(
      DatabaseUrl url, Settings.Origin urlOrigin, Settings settings, @Nullable String fileFlag) {
    Optional<Settings.Found<String>> password = settings.find(passwordSetting, null);
    Optional<Settings.Found<Path>> file = settings.find(fileSetting, fileFlag);
    for (Settings.Origin origin : Settings.Origin.values()) {
      if (file.isPresent() && file.get().origin() == origin) {
        return url.withPassword(readPassword(file.get().value()));
      }
      if (password.isPresent() && password.get().origin() == origin) {
        return url.withPassword(password.get().value());
      }
      if (url.hasPassword() && urlOrigin == origin) {
        break;
      }
    }
    return url;
  }

  private static String readPassword(Path file) {
    List<String> lines =
        TextFile.read(file, MAX_PASSWORD_FILE_BYTES)
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    if (lines.size() != 1) {
      throw new RefusedException(
          file,
          lines.isEmpty() ? "it is empty" : "it has " + lines.size() + " lines",
          "Put the password in it, alone on one line");
    }
    return lines.get(0);
  }
}
