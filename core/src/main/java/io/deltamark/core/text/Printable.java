package io.deltamark.core.text;

import java.util.HexFormat;

/** Keeps users' text on one line and free of terminal control codes. */
public final class Printable {
  private Printable() {}

  /** Whether a character can break a line, steer a terminal or be refused by XML. */
  public static boolean isUnsafe(int c) {
    return Character.isISOControl(c)
        || c == 0x2028
        || c == 0x2029
        || c == 0xFEFF
        || c == 0xFFFE
        || c == 0xFFFF;
  }

  /** The text with each unsafe character as a Unicode escape. */
  public static String escape(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isUnsafe(c)) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    return out.toString();
  }
}
