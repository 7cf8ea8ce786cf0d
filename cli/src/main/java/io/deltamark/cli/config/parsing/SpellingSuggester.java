package io.deltamark.cli.config.parsing;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the word that somebody meant to type. */
public final class SpellingSuggester {
  private static final int MOST_EDITS = 2;

  private SpellingSuggester() {}

  /** The known word that is within two edits of this one, or that starts with it. */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    String word = typed.toLowerCase(Locale.ROOT);
    return known.stream()
        .filter(
            candidate ->
                word.length() > MOST_EDITS
                    && (candidate.startsWith(word) || edits(word, candidate) <= MOST_EDITS))
        .min(Comparator.comparingInt(candidate -> edits(word, candidate)));
  }

  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
