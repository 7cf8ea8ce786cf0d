package io.deltamark.cli.config.parsing;

import io.deltamark.core.RefusedException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a size as people write it. A kilobyte is 1,024 bytes. */
public final class SizeParser {
  private static final Pattern SIZE =
      Pattern.compile("(?i)([0-9]{1,12}(?:\\.[0-9]{1,6})?)\\s*(?:([kmgt])i?)?b?");

  private SizeParser() {}

  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip());
    long bytes = 0;
    if (size.matches()) {
      int power =
          size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
      bytes = (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power));
    }
    if (bytes == 0) {
      throw new RefusedException(
          "size", "'" + text + "' is not a size above zero", "Write one such as 128MB");
    }
    return bytes;
  }
}
