package io.deltamark.replicate;

import io.deltamark.core.TableName;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a target has taken in since it was opened.
 *
 * @param written the rows that really changed; in a history, an insert is a new version and a
 *     delete a closed row
 * @param replaced how many values were replaced, by {@code schema.table.column}
 * @param differences what the last verification found, by source table; those with none are left
 *     out
 */
public record SyncReport(
    Counts written,
    SortedMap<String, Long> replaced,
    SortedMap<TableName, Counts> differences,
    VerificationReport verification) {
  /** A report with no more to say of the verification. */
  public SyncReport(
      Counts written, SortedMap<String, Long> replaced, SortedMap<TableName, Counts> differences) {
    this(written, replaced, differences, VerificationReport.NONE);
  }

  /** Nothing yet. */
  public static final SyncReport EMPTY =
      new SyncReport(Counts.NONE, Collections.emptySortedMap(), Collections.emptySortedMap());

  SyncReport plus(
      Counts more,
      Map<String, Long> moreReplaced,
      SortedMap<TableName, Counts> found,
      VerificationReport details) {
    SortedMap<String, Long> all = new TreeMap<>(replaced);
    moreReplaced.forEach((column, count) -> all.merge(column, count, Long::sum));
    return new SyncReport(
        written.plus(more),
        Collections.unmodifiableSortedMap(all),
        Collections.unmodifiableSortedMap(found),
        details);
  }
}
