package io.deltamark.cli.config.parsing;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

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
    return LevenshteinDistance.getDefaultInstance().apply(from, to);
  }
}
