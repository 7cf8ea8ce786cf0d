package io.deltamark.cli.command;

import io.deltamark.cli.config.LoginResolver;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.core.Database;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --target} and its login. */
public final class TargetFlags {
  @Option(
      names = "--target",
      paramLabel = "URL",
      order = -7,
      description = "The other database, written like --url.")
  public @Nullable String url;

  @Option(
      names = "--target-user",
      paramLabel = "NAME",
      order = 890,
      description = "Its user, if the URL names none.")
  @Nullable String user;

  @Option(
      names = "--target-password-file",
      paramLabel = "FILE",
      order = 891,
      description = "A file that holds its password. Or set DELTAMARK_TARGET_PASSWORD.")
  @Nullable String passwordFile;

  /** Empty if none is named anywhere. */
  public Optional<Database> database(Settings settings, CommandHost host) {
    return LoginResolver.TARGET
        .url(settings, url, user, passwordFile)
        .map(
            given ->
                Database.of(
                    LoginResolver.completed(given, host, "Target's password").dataSource()));
  }
}
