package io.deltamark.cli.command.maintenance;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.TableListFlags;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.cli.report.TextTableBuilder;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.Purged;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "purge",
    description = {
      "Remove old audit rows that no named consumer needs.",
      "It works in small transactions. A pull that needed a removed row stops with exit code 3."
    })
public final class PurgeCommand extends DatabaseCommand {
  private static final Duration DEFAULT_AGE = Duration.ofDays(7);

  @Mixin TableListFlags tables;

  @Option(
      names = "--older-than",
      paramLabel = "TIME",
      order = 1,
      description = "Keep audit rows that are younger, such as 12h. Default: 7d.")
  @Nullable String olderThan;

  @Option(names = "--force", order = 2, description = "Remove even those that a consumer needs.")
  boolean force;

  @Override
  protected ExitCode run() {
    Duration age = settings().get(Setting.OLDER_THAN, olderThan).orElse(DEFAULT_AGE);
    List<Purged> purged =
        Extractor.of(database()).purge(tables.choice(settings()).capturedSelector(), age, force);
    TextTableBuilder grid =
        new TextTableBuilder("TABLE", "AUDIT ROWS REMOVED", "HELD BACK BY").alignRight(1);
    purged.forEach(
        table ->
            grid.addRow(
                table.table(),
                HumanFormat.number(table.rows()),
                table.heldBackBy().isEmpty() ? "-" : HumanFormat.firstFew(table.heldBackBy())));
    host().print(purged.isEmpty() ? "No table has audit rows.\n" : grid.toString());
    return ExitCode.DONE;
  }
}
