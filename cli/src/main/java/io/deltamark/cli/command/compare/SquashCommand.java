package io.deltamark.cli.command.compare;

import io.deltamark.cli.command.ColumnFlags;
import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.config.ComparisonSettings;
import io.deltamark.cli.config.parsing.DurationParser;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.replicate.Squash;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "squash",
    description = {
      "Give only those rows of an audit or history table in which something changed.",
      "The order's columns and the table's own key do not count as a change."
    })
public final class SquashCommand extends DatabaseCommand {
  @Parameters(paramLabel = "TABLE", description = "A table, a view or a query.")
  String table = "";

  @Mixin ColumnFlags columns;
  @Mixin RowOutput output;

  @Option(
      names = "--order-by",
      paramLabel = "COLUMNS",
      required = true,
      order = 5,
      description = "The columns that put one key's rows in order.")
  String orderBy = "";

  @Option(
      names = "--window",
      paramLabel = "TIME",
      order = 6,
      description = "Look only at each key's last row in each window of this length, such as 5m.")
  @Nullable String window;

  @Option(
      names = "--into",
      paramLabel = "TABLE",
      order = 22,
      description =
          "Add the rows to this table of the same database. It is created if it is missing.")
  @Nullable String into;

  @Override
  protected ExitCode run() {
    Squash squash =
        Squash.of(
            database(),
            table,
            new RawValue.Text("--order-by", orderBy).names(),
            new ComparisonSettings(columns.values()).options());
    squash =
        window == null
            ? squash
            : squash.withWindow(new RawValue.Text("--window", window).parse(DurationParser::parse));
    if (into != null) {
      output.requireNone();
    }
    long rows =
        into != null
            ? squash.into(into)
            : squash.write(output.format(), host().out(), output.style(host()));
    host()
        .printMessage(
            "Kept " + HumanFormat.count(rows, "row") + (into == null ? "." : ", in " + into + "."));
    return ExitCode.DONE;
  }
}
