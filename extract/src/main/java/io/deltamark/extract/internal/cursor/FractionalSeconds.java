package io.deltamark.extract.internal.cursor;

/** Puts the fraction of a second into its canonical form. */
public final class FractionalSeconds {
  private FractionalSeconds() {}

  /** Removes trailing zeros from the fraction of a time that ends in its seconds. */
  public static String trimZeros(String time) {
    int point = time.indexOf('.');
    if (point < 0) {
      return time;
    }
    int end = time.length();
    while (time.charAt(end - 1) == '0') {
      end--;
    }
    return time.substring(0, end == point + 1 ? point : end);
  }
}
