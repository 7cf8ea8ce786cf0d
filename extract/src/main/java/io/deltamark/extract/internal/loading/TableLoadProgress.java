package io.deltamark.extract.internal.loading;

import io.deltamark.extract.PulledTable;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.TableShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * How far one table has been copied.
 *
 * @param mark the position from before its first chunk, with the shape that the latest chunk saw
 * @param partitions the partitions that every chunk saw
 * @param opened the position of the latest chunk to open. With {@code finished} it reveals a
 *     restore to a time after the mark, which would undo rows that were already copied
 * @param finished the position of the latest chunk to end
 */
record TableLoadProgress(
    Start start,
    Pass pass,
    Mark mark,
    Set<String> partitions,
    String opened,
    String finished,
    long rows) {

  /** What was decided when the load began. {@code cause} says why the table is sent whole. */
  record Start(String cause, boolean keysOnly, long estimatedRows) {}

  /**
   * The current pass over the table.
   *
   * @param columns the columns that its chunks carry
   * @param filling columns that were added during the load, if this pass sends only the rows that
   *     have a value in one
   * @param order the {@link KeyRangeSplitter#orderFingerprint} under which the ranges were cut
   * @param pending the ranges that no committed chunk covers
   */
  record Pass(Set<String> columns, List<String> filling, String order, List<KeyRange> pending) {
    /** A copy in which a pending range is replaced by these. */
    Pass replacing(KeyRange range, KeyRange... parts) {
      List<KeyRange> ranges = new ArrayList<>(pending);
      int index = ranges.indexOf(range);
      ranges.remove(index);
      ranges.addAll(index, List.of(parts));
      return new Pass(columns, filling, order, ranges);
    }
  }

  static TableLoadProgress starting(Mark mark, PulledTable table, boolean keysOnly, String order) {
    return new TableLoadProgress(
        new Start(table.resetCause().orElseThrow(), keysOnly, table.estimatedRows()),
        new Pass(mark.shape().columns().keySet(), List.of(), order, List.of(KeyRange.ALL)),
        mark,
        mark.shape().partitions().keySet(),
        mark.position(),
        mark.position(),
        0);
  }

  /** A copy with the shape and the consumer's token of a later snapshot. */
  TableLoadProgress withSnapshot(Mark later, String latestOpened) {
    Set<String> throughout = new TreeSet<>(partitions);
    throughout.retainAll(later.shape().partitions().keySet());
    Mark seen = markWith(later.consumer(), later.token(), later.shape());
    return new TableLoadProgress(start, pass, seen, throughout, latestOpened, finished, rows);
  }

  /** A copy with a pending range split in two after a key. */
  TableLoadProgress withRangeSplit(KeyRange range, List<String> key) {
    Pass split =
        pass.replacing(range, new KeyRange(range.after(), key), new KeyRange(key, range.upTo()));
    return new TableLoadProgress(start, split, mark, partitions, opened, finished, rows);
  }

  TableLoadProgress withRangeCopied(KeyRange copied, long count, String latestFinished) {
    return new TableLoadProgress(
        start, pass.replacing(copied), mark, partitions, opened, latestFinished, rows + count);
  }

  /** Whether the sink has anything of the table that depends on this load's mark. */
  boolean isWorthKeeping(boolean hasPosition) {
    return rows > 0 || hasPosition;
  }

  /** The table's columns that no chunk carries. */
  List<String> lateColumns() {
    return mark.shape().columns().keySet().stream()
        .filter(name -> !pass.columns().contains(name))
        .toList();
  }

  /** A copy with another pass over the table, for the rows that have a value in a late column. */
  TableLoadProgress withLateColumnPass(String currentOrder) {
    Set<String> all = new TreeSet<>(pass.columns());
    all.addAll(lateColumns());
    Pass next = new Pass(all, lateColumns(), currentOrder, List.of(KeyRange.ALL));
    return new TableLoadProgress(start, next, mark, partitions, opened, finished, rows);
  }

  /** Where the closing changes start. A partition that some chunk missed is new to this mark. */
  Mark closingMark() {
    TableShape seen = mark.shape();
    Map<String, String> throughout = new HashMap<>(seen.partitions());
    throughout.keySet().retainAll(partitions);
    return markWith(
        mark.consumer(),
        mark.token(),
        new TableShape(
            seen.storage(),
            seen.triggers(),
            seen.ddl(),
            seen.columns(),
            throughout,
            seen.labels()));
  }

  private Mark markWith(String consumer, long token, TableShape shape) {
    return new Mark(
        mark.source(),
        mark.installation(),
        mark.generation(),
        mark.position(),
        mark.takenAt(),
        mark.clock(),
        consumer,
        token,
        shape);
  }
}
