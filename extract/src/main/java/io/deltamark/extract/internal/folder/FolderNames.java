package io.deltamark.extract.internal.folder;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.values.StableHash;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The names of a pull's folder and of its tables' folders. Scripts rely on both. */
final class FolderNames {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  // Spark and Hive pass over a name that starts with an underscore.
  private static final Pattern PLAIN = Pattern.compile("[a-z0-9][a-z0-9_]{0,63}\\.[a-z0-9_]{1,64}");
  // Windows takes a device's name for the device, whatever follows the dot.
  private static final Pattern RESERVED =
      Pattern.compile("(con|prn|aux|nul|com[0-9]|lpt[0-9])\\..*|manifest\\.json");
  private static final int MAX_STEM_LENGTH = 64;
  private static final int HASH_DIGITS = 16;

  private FolderNames() {}

  /** {@code schema.table} if every file system takes it; else a cleaned name and a hash. */
  static String forTable(TableName table) {
    String name = table.schema() + "." + table.name();
    if (PLAIN.matcher(name).matches() && !RESERVED.matcher(name).matches()) {
      return name;
    }
    String stem =
        name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_").replaceAll("^_|_$", "");
    return (stem.isEmpty() ? "table" : stem.substring(0, Math.min(stem.length(), MAX_STEM_LENGTH)))
        + "-"
        + StableHash.hex(HASH_DIGITS, List.of(table.schema(), table.name()));
  }

  /** Names a pull by the time. The name sorts after the last one, even if the clock went back. */
  static String forNextPull(Optional<String> last, Instant now) {
    Instant time = now.truncatedTo(ChronoUnit.MILLIS);
    return TIME.format(
        last.flatMap(FolderNames::timeOf)
            .map(at -> at.plusMillis(1))
            .filter(time::isBefore)
            .orElse(time));
  }

  static boolean isPull(String name) {
    return timeOf(name).isPresent();
  }

  private static Optional<Instant> timeOf(String name) {
    try {
      return Optional.of(TIME.parse(name, Instant::from));
    } catch (DateTimeParseException notAPull) {
      return Optional.empty();
    }
  }
}
