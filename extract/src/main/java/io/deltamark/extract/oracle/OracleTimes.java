package io.deltamark.extract.oracle;

import io.deltamark.extract.internal.cursor.FractionalSeconds;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the server's text for timestamps and intervals into ISO 8601. */
public final class OracleTimes {
  /** The format arguments of TO_CHAR, TO_DATE and TO_TIMESTAMP, independent of NLS settings. */
  static final String TO_THE_SECOND = format("");

  public static final String ANY_FRACTION = format(".FF");
  static final String TO_THE_NANOSECOND = format(".FF9");

  private static final Pattern YEARS = Pattern.compile("([+-]?)(\\d+)-(\\d+)");
  private static final Pattern DAYS =
      Pattern.compile("([+-]?)(\\d+) (\\d+):(\\d+):(\\d+(?:[.,]\\d+)?)[.,]?");
  private static final int YEAR_END = 5;

  private OracleTimes() {}

  /**
   * Converts from {@code SYYYY-MM-DD"T"HH24:MI:SS}, with or without a fraction. The sign is a blank
   * or a minus.
   */
  static String timestamp(String text) {
    String trimmed = FractionalSeconds.trimZeros(text);
    if (text.charAt(0) != '-') {
      return trimmed.stripLeading();
    }
    // Oracle's year -1 is 1 BC, which ISO 8601 calls year 0.
    int yearsBeforeZero = Integer.parseInt(text.substring(1, YEAR_END)) - 1;
    return (yearsBeforeZero == 0 ? "" : "-")
        + String.format(Locale.ROOT, "%04d", yearsBeforeZero)
        + trimmed.substring(YEAR_END);
  }

  /**
   * Converts from {@code +01-02} or {@code -03 04:05:06.500}. Each field of a negative interval
   * gets the sign.
   */
  static String interval(String text) {
    Matcher years = YEARS.matcher(text);
    if (years.matches()) {
      return duration(field(years, 2, "Y") + field(years, 3, "M"), "");
    }
    Matcher days = DAYS.matcher(text);
    if (!days.matches()) {
      throw new IllegalStateException("the server wrote an interval in an unknown form");
    }
    return duration(
        field(days, 2, "D"), field(days, 3, "H") + field(days, 4, "M") + field(days, 5, "S"));
  }

  private static String duration(String date, String time) {
    return date.isEmpty() && time.isEmpty()
        ? "PT0S"
        : "P" + date + (time.isEmpty() ? "" : "T" + time);
  }

  private static String field(Matcher interval, int group, String unit) {
    BigDecimal value = new BigDecimal(interval.group(1) + interval.group(group).replace(',', '.'));
    return value.signum() == 0 ? "" : value.stripTrailingZeros().toPlainString() + unit;
  }

  /** A canonical timestamp for a format that starts with {@code SYYYY} and ends in {@code FF}. */
  public static String withFraction(String time) {
    return withSignedYear(time.replace("Z", "")) + (time.contains(".") ? "" : ".0");
  }

  /** A canonical time for the format {@code SYYYY}, in which 1 BC is -1 and not year 0. */
  static String withSignedYear(String time) {
    int dash = time.indexOf('-', 1);
    int year = Integer.parseInt(time, 0, dash, 10);
    return year > 0 ? time : String.format(Locale.ROOT, "-%04d", 1 - year) + time.substring(dash);
  }

  private static String format(String fraction) {
    return "'SYYYY-MM-DD\"T\"HH24:MI:SS" + fraction + "', 'NLS_CALENDAR=GREGORIAN'";
  }
}
