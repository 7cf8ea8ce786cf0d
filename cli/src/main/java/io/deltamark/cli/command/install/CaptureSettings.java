package io.deltamark.cli.command.install;

import io.deltamark.capture.Installer;
import io.deltamark.cli.command.ReadingFlags;
import io.deltamark.cli.command.TableListFlags;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.config.TableOption;
import io.deltamark.cli.config.TableOptionValues;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.core.Database;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * How to capture tables: the flags that {@code install}, {@code generate} and {@code check} share.
 */
final class CaptureSettings extends ReadingFlags {
  @Option(
      names = "--mode",
      paramLabel = "MODE",
      order = 10,
      description = "stamp, log, clock or full. Default: as installed, or else stamp.")
  @Nullable String mode;

  @Option(
      names = "--no-index",
      order = 11,
      description = "Leave the stamp unindexed: cheaper writes, and a pull that scans.")
  boolean noIndex;

  @Option(
      names = "--skip-unchanged",
      order = 12,
      description = "Do not count an update that changes nothing.")
  @Nullable Boolean skipUnchanged;

  @Option(
      names = "--follow-cascades",
      order = 13,
      description =
          "On MariaDB and MySQL, capture foreign-key cascades with triggers on the parents.")
  @Nullable Boolean followCascades;

  @Option(
      names = "--visible-columns",
      order = 14,
      description = "Keep the stamp columns visible where the database could hide them.")
  @Nullable Boolean visibleColumns;

  @Option(
      names = "--tablespace",
      paramLabel = "NAME",
      order = 15,
      description = "Where to keep the table of keys and the index.")
  @Nullable String tablespace;

  @Option(
      names = "--parent",
      paramLabel = "TABLE",
      order = 30,
      description =
          "Put no trigger on these tables, and send their rows whenever their row in this captured table changes.")
  @Nullable String parent;

  @Option(
      names = "--parent-columns",
      paramLabel = "COLUMNS",
      order = 31,
      description = "The columns that hold the parent's key. Default: those of the foreign key.")
  @Nullable String parentColumns;

  @Option(
      names = "--grant-to",
      paramLabel = "USERS",
      order = 40,
      description = "Users or roles that get what they need to pull.")
  @Nullable List<String> grantTo;

  @Option(
      names = "--grant-purge",
      paramLabel = "USERS",
      order = 41,
      description = "Users or roles that get what they need to pull and to purge.")
  @Nullable List<String> grantPurge;

  TableOptionValues options() {
    return withMode(mode);
  }

  List<String> readers(Settings settings) {
    return settings.get(Setting.GRANT_TO, TableListFlags.joined(grantTo)).orElse(List.of());
  }

  List<String> purgers(Settings settings) {
    return settings.get(Setting.GRANT_PURGE, TableListFlags.joined(grantPurge)).orElse(List.of());
  }

  /** An installer that gives the rights which are asked for. */
  Installer installer(Database database, Settings settings) {
    return Installer.of(database).grantingTo(readers(settings)).grantingPurgeTo(purgers(settings));
  }

  @Override
  public void addTo(Map<TableOption, RawValue> values) {
    super.addTo(values);
    put(values, TableOption.INDEX, noIndex ? "false" : null);
    put(values, TableOption.SKIP_UNCHANGED, skipUnchanged);
    put(values, TableOption.FOLLOW_CASCADES, followCascades);
    put(values, TableOption.VISIBLE_COLUMNS, visibleColumns);
    put(values, TableOption.TABLESPACE, tablespace);
    put(values, TableOption.PARENT, parent);
    put(values, TableOption.PARENT_COLUMNS, parentColumns);
  }
}
