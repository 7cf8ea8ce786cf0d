package io.deltamark.core.internal.sql;

import java.util.List;
import java.util.stream.IntStream;

/** Cuts a list that is too long for one statement. */
public final class ListSlices {
  private ListSlices() {}

  /** Views of the list in order, each of at most this size. */
  public static <T> List<List<T>> of(List<T> items, int size) {
    return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
        .mapToObj(from -> items.subList(from, Math.min(items.size(), from + size)))
        .toList();
  }
}
