package io.deltamark.bench.internal.result;

import java.util.List;
import java.util.Locale;

/** Figures as people read them, the same in every locale. */
public final class UnitFormat {
  private static final List<String> BYTE_UNITS = List.of("B", "kB", "MB", "GB", "TB");

  private UnitFormat() {}

  public static String count(double value) {
    return String.format(Locale.ROOT, "%,.0f", value);
  }

  /** About three significant digits, and at most two decimals. */
  public static String number(double value) {
    double size = Math.abs(value);
    int decimals = size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f", size < 0.005 ? 0 : value);
  }

  public static String bytes(double value) {
    int unit = 0;
    double scaled = value;
    while (scaled >= 999.5 && unit < BYTE_UNITS.size() - 1) {
      scaled /= 1000;
      unit++;
    }
    return (unit == 0 ? count(scaled) : number(scaled)) + " " + BYTE_UNITS.get(unit);
  }

  public static String time(double seconds) {
    if (seconds < 1) {
      return number(seconds * 1000) + " ms";
    }
    if (seconds < 600) {
      return number(seconds) + " s";
    }
    if (seconds < 7200) {
      return number(seconds / 60) + " min";
    }
    return seconds < 172_800 ? number(seconds / 3600) + " h" : number(seconds / 86_400) + " days";
  }
}
