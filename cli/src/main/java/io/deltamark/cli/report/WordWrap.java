package io.deltamark.cli.report;

import java.util.List;
import org.apache.commons.text.WordUtils;

/** Breaks text into lines between words. */
public final class WordWrap {
  private static final int WIDTH = 100;

  private WordWrap() {}

  /** The first line starts with the prefix, and the others are indented to match. */
  public static List<String> wrap(String prefix, String text) {
    String newLine = "\n" + " ".repeat(prefix.length());
    return List.of(
        (prefix + WordUtils.wrap(text, WIDTH - prefix.length(), newLine, false)).split("\n"));
  }
}
