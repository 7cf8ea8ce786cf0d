package io.deltamark.cli.config.parsing;

import io.deltamark.core.RefusedException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time such as {@code 100ms}, {@code 1.5h}, {@code 1h30m} and {@code 7 days}. */
public final class DurationParser {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*+([0-9]{1,12}(?:\\.[0-9]{1,9})?)\\s*+([a-z]++)");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private DurationParser() {}

  public static Duration parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.equals("0")) {
      return Duration.ZERO;
    }
    BigDecimal nanos = BigDecimal.ZERO;
    int end = -1;
    for (Matcher part = PART.matcher(lower); part.find(); end = part.end()) {
      nanos =
          nanos.add(
              new BigDecimal(part.group(1))
                  .multiply(BigDecimal.valueOf(unit(part.group(2), text).toNanos())));
    }
    if (end != lower.length()) {
      throw malformed(text);
    }
    if (nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
      throw new RefusedException(
          "duration", "'" + text + "' is more than a hundred years", "Give a shorter time");
    }
    return Duration.ofNanos(nanos.longValue());
  }

  private static Duration unit(String name, String text) {
    return switch (name) {
      case "ms", "millisecond", "milliseconds" -> Duration.ofMillis(1);
      case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
      case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
      case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
      case "d", "day", "days" -> Duration.ofDays(1);
      case "w", "week", "weeks" -> Duration.ofDays(7);
      default -> throw malformed(text);
    };
  }

  private static RefusedException malformed(String text) {
    return new RefusedException(
        "duration",
        "'" + text + "' is not a length of time",
        "Give a number with its unit, such as 100ms, 30s, 5m, 12h or 7d");
  }
}
