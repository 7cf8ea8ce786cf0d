package io.deltamark.cli.report;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Counts, sizes and times as people read them, the same in every locale. */
public final class HumanFormat {
  private static final List<String> SIZE_UNITS = List.of("kB", "MB", "GB", "TB");

  private HumanFormat() {}

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as {@code 1 table} or {@code 1,200 tables}. */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String size(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int unit = Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, SIZE_UNITS.size());
    double amount = bytes / Math.pow(1024, unit);
    return String.format(
        Locale.ROOT, amount < 10 ? "%.1f %s" : "%.0f %s", amount, SIZE_UNITS.get(unit - 1));
  }

  public static String duration(Duration time) {
    if (time.toDays() > 0) {
      return time.toDays() + "d " + time.toHoursPart() + "h";
    }
    if (time.toHours() > 0) {
      return time.toHours() + "h " + time.toMinutesPart() + "m";
    }
    if (time.toMinutes() > 0) {
      return time.toMinutes() + "m " + time.toSecondsPart() + "s";
    }
    return time.toSeconds() > 0
        ? time.toSeconds() + "." + time.toMillisPart() / 100 + "s"
        : time.toMillis() + "ms";
  }

  /** The first few names, and how many more there are. */
  public static String firstFew(Collection<?> names) {
    int shown = names.size() <= 4 ? names.size() : 3;
    return names.stream().limit(shown).map(Object::toString).collect(joining(", "))
        + (shown < names.size() ? " and " + number(names.size() - shown) + " more" : "");
  }
}
