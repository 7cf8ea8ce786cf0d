package io.deltamark.cli.command.install;

import io.deltamark.capture.Changelog;
import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.OfflineChangelog;
import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.TableListFlags;
import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.PlanReport;
import io.deltamark.core.RefusedException;
import io.deltamark.core.text.Printable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "generate",
    description = {
      "Write the changelog that installs capture, for your own migrations.",
      "It changes nothing in the database. With --dialect it needs none: the configuration file then gives each table's key with its types."
    })
public final class GenerateCommand extends DatabaseCommand {
  @Mixin TableListFlags tables;
  @Mixin CaptureSettings capture;

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      order = 1,
      description = "Generate for oracle, postgresql or mysql without connecting.")
  @Nullable String dialect;

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      order = 2,
      description =
          "The folder of the changelog. What it lacks is appended as one new file. Default: standard output.")
  @Nullable String out;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 3,
      description = "For Liquibase xml (default), yaml or sql; or flyway, or plain.")
  String format = "xml";

  @Option(
      names = "--repair",
      order = 4,
      description = "Append a repair of every table, for damage in a database that is not at hand.")
  boolean repair;

  @Override
  protected ExitCode run() {
    ChangelogFormat chosen = new RawValue.Text("--format", format).parse(ChangelogFormat::parse);
    Changelog changelog = repair ? changelog().repairing() : changelog();
    if (out == null) {
      host().print(changelog.render(chosen));
    } else {
      Changelog.Appended appended = changelog.append(path("--out", out), chosen);
      PlanReport.planned(appended.steps()).forEach(host()::printMessage);
      host()
          .printMessage(
              Printable.escape(
                  appended
                          .file()
                          .map(file -> "Wrote " + file + ".")
                          .orElse("The folder has it all; nothing was written.")
                      + " Point your migration tool at "
                      + appended.entry()
                      + "."));
    }
    return ExitCode.DONE;
  }

  private Changelog changelog() {
    if (dialect != null && url != null) {
      throw new RefusedException(
          "--dialect",
          "it is for generating with no database",
          "Give --dialect or --url, not both");
    }
    ChosenTables choice = tables.choice(settings()).required();
    Optional<String> offline =
        url == null ? settings().get(Setting.DIALECT, dialect) : Optional.empty();
    if (offline.isEmpty()) {
      return capture.installer(database(), settings()).generate(choice.rules(capture.options()));
    }
    OfflineChangelog changelog =
        Changelog.offline(offline.get())
            .grantingTo(capture.readers(settings()))
            .grantingPurgeTo(capture.purgers(settings()));
    homeSchema().ifPresent(changelog::homeSchema);
    choice.declareTo(changelog, capture.options());
    return changelog.build();
  }
}
