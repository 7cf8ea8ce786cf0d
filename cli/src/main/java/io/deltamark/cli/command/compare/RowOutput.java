package io.deltamark.cli.command.compare;

import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.SettingCatalog;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.core.RefusedException;
import io.deltamark.replicate.ReportFormat;
import java.util.List;

/** How differences or rows are written to standard output. */
record RowOutput(ReportFormat format, ReportFormat.Style style) {
  private static final Setting<ReportFormat> FORMAT =
      Setting.parsed("format", ReportFormat::parse)
          .withHelp(
              "FORMAT",
              "table (default), jsonl, csv or html; for differences also sql, the statements that would remove them.");
  private static final Setting<Boolean> SPREADSHEET_SAFE =
      Setting.toggle("spreadsheet-safe", SettingCatalog.SPREADSHEET_SAFE.help());

  static final List<Setting<?>> FLAGS = List.of(FORMAT, SPREADSHEET_SAFE);

  static RowOutput read(Settings settings, CommandHost host) {
    ReportFormat format = settings.get(FORMAT).orElse(ReportFormat.TABLE);
    boolean spreadsheetSafe = settings.isOn(SPREADSHEET_SAFE);
    if (spreadsheetSafe && format != ReportFormat.CSV) {
      throw new RefusedException(
          "--spreadsheet-safe",
          "it has no effect on " + format,
          "Add --format csv, or leave it out");
    }
    return new RowOutput(format, new ReportFormat.Style(host.showsStyles(), spreadsheetSafe));
  }

  /** Refuses these flags, for a run whose rows stay in the database. */
  static void requireNoFlags(Settings settings) {
    if (settings.hasFlag(FORMAT) || settings.isOn(SPREADSHEET_SAFE)) {
      throw new RefusedException(
          "--format", "--into writes nothing to standard output", "Give one of the two");
    }
  }
}
