package io.deltamark.cli.command.install;

import io.deltamark.capture.Installer;
import io.deltamark.capture.Recommendation;
import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.TableListFlags;
import io.deltamark.cli.config.ConfigFileWriter;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.core.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description = {
      "Write deltamark.yaml, with a mode recommended for each table.",
      "With no --tables, it lists the tables of the current schema. It writes no password, and changes nothing in the database."
    })
public final class InitCommand extends DatabaseCommand {
  @Mixin TableListFlags tables;

  @Option(names = "--force", order = 1, description = "Replace the file if it is there.")
  boolean force;

  /** The file is this command's output, so it is not read. */
  @Override
  protected Settings loadSettings() {
    return Settings.withoutFile(host().environment(), host().workingFolder());
  }

  @Override
  protected ExitCode run() {
    Path file = settings().file(config);
    if (Files.exists(file) && !(force && Files.isRegularFile(file))) {
      throw new RefusedException(
          file,
          "it is there already",
          "Add --force to replace it, or name another file with --config");
    }
    List<Recommendation> advice =
        Installer.of(database()).recommend(tables.choice(settings()).selectorOr("*"));
    ConfigFileWriter.write(file, url(), homeSchema(), advice);
    host().printMessage("Wrote " + file + ": " + ConfigFileWriter.summary(advice) + ".");
    host()
        .printMessage(
            "Read it, then run `deltamark check` and `deltamark install`."
                + (url().hasPassword() ? " Give the password in DELTAMARK_PASSWORD." : ""));
    return ExitCode.DONE;
  }
}
