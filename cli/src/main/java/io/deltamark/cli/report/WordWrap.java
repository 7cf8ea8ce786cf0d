package io.deltamark.cli.report;

import java.util.ArrayList;
import java.util.List;

/** Breaks text into lines between words. */
public final class WordWrap {
  private static final int WIDTH = 100;

  private WordWrap() {}

  /** The first line starts with the prefix, and the others are indented to match. */
  public static List<String> wrap(String prefix, String text) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder(prefix);
    for (String word : text.split(" ")) {
      if (line.length() > prefix.length()) {
        if (line.length() + 1 + word.length() > WIDTH) {
          lines.add(line.toString());
          line = new StringBuilder(" ".repeat(prefix.length()));
        } else {
          line.append(' ');
        }
      }
      line.append(word);
    }
    lines.add(line.toString());
    return lines;
  }
}
