package io.deltamark.core.text;

import java.util.regex.Pattern;

/** Keeps users' text on one line and free of terminal control codes. */
public final class Printable {
  /** Matches a character that can break a line, control a terminal or be refused by XML. */
  public static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

  private Printable() {}

  /** Whether {@link #UNSAFE} matches this code point. */
  public static boolean isUnsafe(int c) {
    return UNSAFE.matcher(Character.toString(c)).matches();
  }

  /** The text with each unsafe character written as a Unicode escape. */
  public static String escape(String text) {
    return UNSAFE.matcher(text).replaceAll(c -> "\\\\u%04x".formatted((int) c.group().charAt(0)));
  }
}
