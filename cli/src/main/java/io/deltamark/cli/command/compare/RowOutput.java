package io.deltamark.cli.command.compare;

import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.core.RefusedException;
import io.deltamark.replicate.ReportFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How differences or rows are written to standard output. */
final class RowOutput {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 20,
      description =
          "table (default), jsonl, csv or html; for differences also sql, the statements that would remove them.")
  @Nullable String format;

  @Option(
      names = "--spreadsheet-safe",
      order = 21,
      description = "In CSV, put an apostrophe before each cell that could run as a formula.")
  boolean spreadsheetSafe;

  ReportFormat format() {
    ReportFormat chosen =
        format == null
            ? ReportFormat.TABLE
            : new RawValue.Text("--format", format).parse(ReportFormat::parse);
    if (spreadsheetSafe && chosen != ReportFormat.CSV) {
      throw new RefusedException(
          "--spreadsheet-safe",
          "it has no effect on " + chosen,
          "Add --format csv, or leave it out");
    }
    return chosen;
  }

  ReportFormat.Style style(CommandHost host) {
    return new ReportFormat.Style(host.showsStyles(), spreadsheetSafe);
  }

  /** Refuses a format, where the rows stay in the database. */
  void requireNone() {
    if (format != null || spreadsheetSafe) {
      throw new RefusedException(
          "--format", "--into writes nothing to standard output", "Give one of the two");
    }
  }
}
