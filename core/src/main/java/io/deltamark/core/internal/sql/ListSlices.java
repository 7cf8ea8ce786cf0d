package io.deltamark.core.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** Cuts a list that is too long for one statement. */
public final class ListSlices {
  private ListSlices() {}

  /** Views of the list in order, each of at most this size. */
  public static <T> List<List<T>> of(List<T> items, int size) {
    List<List<T>> slices = new ArrayList<>();
    for (int from = 0; from < items.size(); from += size) {
      slices.add(items.subList(from, Math.min(items.size(), from + size)));
    }
    return slices;
  }
}
