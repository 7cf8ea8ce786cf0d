package io.deltamark.cli.command.compare;

import io.deltamark.cli.command.ComparisonFlags;
import io.deltamark.cli.command.install.PlanCommand;
import io.deltamark.cli.config.ComparisonSettings;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.core.EnumChoices;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Diff;
import io.deltamark.replicate.DiffOptions;
import io.deltamark.replicate.Differences;
import io.deltamark.replicate.ReportFormat;
import io.deltamark.replicate.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "converge",
    description = {
      "Change one side to match the other, in one transaction.",
      "It shows the counts and asks first. Columns that are not compared are left alone."
    })
public final class ConvergeCommand extends ComparingCommand {
  @Mixin ComparisonFlags comparison;

  @Option(
      names = "--winner",
      paramLabel = "SIDE",
      order = 20,
      description = "The side that stays as it is: left (default) or right.")
  String winner = "left";

  @Option(names = "--dry-run", order = 100, description = "Print the SQL and change nothing.")
  boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      order = 101,
      description = "Do not ask. Needed when there is no terminal.")
  boolean yes;

  private enum Winner {
    LEFT,
    RIGHT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  protected ExitCode run() {
    ComparisonSettings choice = comparison.choice(settings(), Map.of());
    DiffOptions options = choice.options().withSample(1).withUpdates(true);
    List<Side> sides = new ArrayList<>(comparison.asOf(sides(choice)));
    if (EnumChoices.parse(Winner.class, "--winner", winner) == Winner.RIGHT) {
      Collections.reverse(sides);
    }
    try (Differences found = Diff.of(sides.get(0), sides.get(1), options).run()) {
      summarize(found, sides, "");
      if (found.counts().total() == 0) {
        return ExitCode.DONE;
      }
      host()
          .printMessage(
              "To do in "
                  + found.right()
                  + ": "
                  + work(found.counts(), "to insert", "to update", "to delete")
                  + ".");
      if (dryRun) {
        found.write(ReportFormat.SQL, host().out(), ReportFormat.Style.PLAIN);
        host().printMessage("Nothing was changed.");
      } else {
        if (!yes) {
          PlanCommand.requireYes(host(), "converge");
        }
        host()
            .printMessage(
                "Done: " + work(found.converge(), "inserted", "updated", "deleted") + ".");
      }
      return ExitCode.DONE;
    }
  }

  private static String work(Counts counts, String insert, String update, String delete) {
    return HumanFormat.count(counts.inserts(), "row")
        + " "
        + insert
        + ", "
        + HumanFormat.number(counts.updates())
        + " "
        + update
        + ", "
        + HumanFormat.number(counts.deletes())
        + " "
        + delete;
  }
}
