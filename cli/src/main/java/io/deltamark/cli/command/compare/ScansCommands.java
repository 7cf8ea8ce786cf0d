package io.deltamark.cli.command.compare;

import static java.util.Objects.requireNonNull;

import io.deltamark.cli.command.ConfiguredCommand;
import io.deltamark.cli.config.ComparisonSettings;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.cli.report.TextTableBuilder;
import io.deltamark.core.text.Json;
import io.deltamark.replicate.Diff;
import io.deltamark.replicate.Differences;
import io.deltamark.replicate.Scans;
import io.deltamark.replicate.Side;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "scans",
    description = "List, show, recheck or drop the kept results of named comparisons.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ScansCommands.Listing.class,
      ScansCommands.Show.class,
      ScansCommands.Recheck.class,
      ScansCommands.Drop.class
    })
public final class ScansCommands {
  private static final String SCAN = "A scan's id, or a comparison's name for its latest.";

  /** A subcommand that needs no database. */
  abstract static class Offline extends ConfiguredCommand {
    final Scans scans() {
      return ComparingCommand.scans(settings(), config);
    }
  }

  @Command(name = "list", description = "Show each kept scan with its counts.")
  static final class Listing extends Offline {
    @Override
    protected ExitCode run() {
      List<Scans.Scan> scans = scans().list();
      TextTableBuilder grid =
          new TextTableBuilder("SCAN", "TIME", "NEW", "UPD", "DEL", "AMONG").alignRight(2, 3, 4);
      scans.forEach(
          scan ->
              grid.addRow(
                  scan.id(),
                  scan.time(),
                  HumanFormat.number(scan.counts().inserts()),
                  HumanFormat.number(scan.counts().updates()),
                  HumanFormat.number(scan.counts().deletes()),
                  scan.scope().isEmpty() ? "all rows" : scan.scope()));
      host().print(scans.isEmpty() ? "No scan is kept.\n" : grid.toString());
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "show",
      description =
          "Print the status and key of each of a scan's differences, a JSON array a line.")
  static final class Show extends Offline {
    @Parameters(paramLabel = "SCAN", description = SCAN)
    String id = "";

    @Override
    protected ExitCode run() {
      scans().forEachKey(scans().find(id), line -> host().print(Json.write(line) + "\n"));
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "recheck",
      description = "Compare only the keys that differed in a scan, and keep that as a new one.")
  static final class Recheck extends ComparingCommand {
    @Parameters(paramLabel = "SCAN", description = SCAN)
    String id = "";

    @Mixin RowOutput output;

    @Override
    protected ExitCode run() {
      Scans.Scan scan = scans().find(id);
      ComparisonSettings choice = ComparisonSettings.named(settings(), scan.comparison(), Map.of());
      requireNonNull(output.format());
      List<Side> sides = sides(choice);
      try (Differences found =
          scans()
              .recheck(scan, Diff.of(sides.get(0), sides.get(1), choice.options().withSample(1)))) {
        return present(found, choice, sides, output, "the keys of " + scan.id());
      }
    }
  }

  @Command(name = "drop", description = "Remove a scan.")
  static final class Drop extends Offline {
    @Parameters(paramLabel = "SCAN", description = SCAN)
    String id = "";

    @Override
    protected ExitCode run() {
      Scans.Scan scan = scans().find(id);
      scans().drop(scan);
      host().printMessage("Dropped scan " + scan.id() + ".");
      return ExitCode.DONE;
    }
  }
}
