package io.deltamark.extract.internal.cursor;

/** Gives the fraction of a second its canonical form. */
public final class FractionalSeconds {
  private FractionalSeconds() {}

  /** A time that ends in its seconds, with no zeros at the end of their fraction. */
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
