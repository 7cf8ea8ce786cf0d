package io.deltamark.cli.command.compare;

import static java.util.Objects.requireNonNull;

import io.deltamark.cli.command.ColumnFlags;
import io.deltamark.cli.command.ComparisonFlags;
import io.deltamark.cli.config.ComparisonSettings;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Diff;
import io.deltamark.replicate.DiffOptions;
import io.deltamark.replicate.Differences;
import io.deltamark.replicate.Side;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "diff",
    description = {
      "Show what must happen to RIGHT to make it LEFT.",
      "It needs no capture, and only the right to read. It exits with 1 if there is a difference."
    })
public final class DiffCommand extends ComparingCommand {
  @Mixin ComparisonFlags comparison;
  @Mixin RowOutput output;

  @Option(
      names = "--no-updates",
      order = 7,
      description = "Show a changed row as a DEL and a NEW, with all DELs first.")
  @Nullable Boolean noUpdates;

  @Option(
      names = "--sample",
      paramLabel = "SHARE",
      order = 8,
      description = "Look at only this share of the keys, such as 5%%.")
  @Nullable String sample;

  @Option(
      names = "--into",
      paramLabel = "TABLE",
      order = 22,
      description =
          "Add the keys, with a flag I, U or D, to this table of the same database. It is created if it is missing.")
  @Nullable String into;

  @Override
  protected ExitCode run() {
    Map<String, RawValue> more = new HashMap<>();
    ColumnFlags.put(more, "no-updates", noUpdates);
    ColumnFlags.put(more, "sample", sample);
    ComparisonSettings choice = comparison.choice(settings(), more);
    DiffOptions options = choice.options();
    requireNonNull(output.format());
    List<Side> sides = comparison.asOf(sides(choice));
    Diff diff = Diff.of(sides.get(0), sides.get(1), options);
    if (into != null) {
      output.requireNone();
      Counts counts = diff.into(into);
      host()
          .printMessage(
              "Added "
                  + HumanFormat.count(counts.total(), "key")
                  + " to "
                  + into
                  + " ("
                  + counts
                  + ").");
      return counts.total() == 0 ? ExitCode.DONE : ExitCode.FINDINGS;
    }
    try (Differences found = diff.run()) {
      return present(
          found,
          choice,
          sides,
          output,
          options.sample() < 1
              ? BigDecimal.valueOf(options.sample() * 100)
                      .round(new MathContext(6))
                      .stripTrailingZeros()
                      .toPlainString()
                  + "% of the keys"
              : "");
    }
  }
}
