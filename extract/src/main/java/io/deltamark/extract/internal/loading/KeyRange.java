package io.deltamark.extract.internal.loading;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The keys above one key, up to and including another. Only the database knows their order.
 *
 * @param after empty for the start of the table
 * @param upTo empty for its end
 */
record KeyRange(List<String> after, List<String> upTo) {
  static final KeyRange ALL = new KeyRange(List.of(), List.of());

  /**
   * One range of an index: the keys with a given prefix whose next column is within bounds.
   *
   * @param closed whether {@code high} itself is inside
   */
  record IndexRange(
      List<String> prefix, Optional<String> low, Optional<String> high, boolean closed) {}

  /**
   * The same keys as disjoint index ranges, in order. Oracle has no row comparison such as {@code
   * (a, b) > (1, 2)}, and with an OR in its place each chunk would read every row where a is 1.
   */
  List<IndexRange> indexRanges() {
    int last = Math.max(after.size(), upTo.size()) - 1;
    int fork = 0;
    while (fork < last && at(after, fork).equals(at(upTo, fork))) {
      fork++;
    }
    List<IndexRange> pieces = new ArrayList<>();
    for (int i = after.size() - 1; i > fork; i--) {
      pieces.add(new IndexRange(after.subList(0, i), at(after, i), Optional.empty(), false));
    }
    List<String> shared = fork == 0 ? List.of() : after.subList(0, fork);
    pieces.add(new IndexRange(shared, at(after, fork), at(upTo, fork), fork == last));
    for (int i = fork + 1; i < upTo.size(); i++) {
      pieces.add(new IndexRange(upTo.subList(0, i), Optional.empty(), at(upTo, i), i == last));
    }
    return pieces;
  }

  private static Optional<String> at(List<String> key, int column) {
    return key.isEmpty() ? Optional.empty() : Optional.of(key.get(column));
  }
}
