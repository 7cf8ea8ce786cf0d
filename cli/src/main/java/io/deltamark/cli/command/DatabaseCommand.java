package io.deltamark.cli.command;

import io.deltamark.cli.config.LoginResolver;
import io.deltamark.cli.config.Setting;
import io.deltamark.core.Database;
import io.deltamark.core.DatabaseUrl;
import io.deltamark.core.RefusedException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A subcommand that works on the database at {@code --url}. */
public abstract class DatabaseCommand extends ConfiguredCommand {
  @Option(
      names = "--url",
      paramLabel = "URL",
      order = -10,
      description =
          "A JDBC URL, or a postgresql:// or mysql:// URI. Default: what PGHOST and the like name.")
  public @Nullable String url;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      order = 900,
      description = "The database user, if the URL names none.")
  @Nullable String user;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      order = 901,
      description = "A file that holds the password. Or set DELTAMARK_PASSWORD.")
  @Nullable String passwordFile;

  @Option(
      names = "--home-schema",
      paramLabel = "SCHEMA",
      order = 902,
      description =
          "The schema of Deltamark's own objects. Default: deltamark on PostgreSQL, else beside the tables.")
  @Nullable String homeSchema;

  @Option(
      names = "--idle-timeout",
      paramLabel = "TIME",
      order = 902,
      description =
          "How long the server waits for this process if it is suspended, and this process for a connection that has gone silent. Default: 30s.")
  @Nullable String idleTimeout;

  private @Nullable DatabaseUrl login;

  protected final Database database() {
    Database database = withIdleTimeout(Database.of(url().dataSource()));
    return homeSchema().map(database::withHomeSchema).orElse(database);
  }

  protected final Database withIdleTimeout(Database database) {
    return settings()
        .get(Setting.IDLE_TIMEOUT, idleTimeout)
        .map(database::withIdleTimeout)
        .orElse(database);
  }

  protected final Optional<String> homeSchema() {
    return settings().get(Setting.HOME_SCHEMA, homeSchema);
  }

  /** The URL with its login. On a terminal, asks for a password that the server wants. */
  protected final DatabaseUrl url() {
    if (login == null) {
      DatabaseUrl given =
          LoginResolver.SOURCE
              .url(settings(), url, user, passwordFile)
              .orElseThrow(
                  () ->
                      new RefusedException(
                          "--url",
                          "no database is named",
                          "Give --url, set DELTAMARK_URL, or write `url` in deltamark.yaml"));
      login = LoginResolver.completed(given, host(), "Password");
    }
    return login;
  }
}
