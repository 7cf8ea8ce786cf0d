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
 * @param mark the position from before its first chunk, with the shape that the latest one saw
 * @param cause why it is sent whole
 * @param columns those that its chunks carry
 * @param partitions those that every chunk saw
 * @param filling columns that came during the load, if this pass only sends the rows that have them
 * @param order the {@link KeyRangeSplitter#orderFingerprint} under which the ranges were cut
 * @param pending the ranges that no committed chunk covers
 * @param opened the position of the latest chunk, and {@code finished} that of the latest to end;
 *     they show a restore to a time after the mark, which would take back rows that were copied
 */
record TableLoadProgress(
    Mark mark,
    String cause,
    boolean keysOnly,
    Set<String> columns,
    Set<String> partitions,
    List<String> filling,
    String order,
    List<KeyRange> pending,
    String opened,
    String finished,
    long rows,
    long estimatedRows) {

  static TableLoadProgress starting(Mark mark, PulledTable table, boolean keysOnly, String order) {
    return new TableLoadProgress(
        mark,
        table.resetCause().orElseThrow(),
        keysOnly,
        mark.shape().columns().keySet(),
        mark.shape().partitions().keySet(),
        List.of(),
        order,
        List.of(KeyRange.ALL),
        mark.position(),
        mark.position(),
        0,
        table.estimatedRows());
  }

  /** With the shape and the consumer's token of a later snapshot. */
  TableLoadProgress withSnapshot(Mark later, String latestOpened) {
    Set<String> throughout = new TreeSet<>(partitions);
    throughout.retainAll(later.shape().partitions().keySet());
    return new TableLoadProgress(
        markWith(later.consumer(), later.token(), later.shape()),
        cause,
        keysOnly,
        columns,
        throughout,
        filling,
        order,
        pending,
        latestOpened,
        finished,
        rows,
        estimatedRows);
  }

  /** With a range cut in two after a key. */
  TableLoadProgress withRangeSplit(KeyRange range, List<String> key) {
    List<KeyRange> ranges = new ArrayList<>(pending);
    int index = ranges.indexOf(range);
    ranges.set(index, new KeyRange(range.after(), key));
    ranges.add(index + 1, new KeyRange(key, range.upTo()));
    return new TableLoadProgress(
        mark,
        cause,
        keysOnly,
        columns,
        partitions,
        filling,
        order,
        ranges,
        opened,
        finished,
        rows,
        estimatedRows);
  }

  TableLoadProgress withRangeCopied(KeyRange copied, long count, String latestFinished) {
    List<KeyRange> ranges = new ArrayList<>(pending);
    ranges.remove(copied);
    return new TableLoadProgress(
        mark,
        cause,
        keysOnly,
        columns,
        partitions,
        filling,
        order,
        ranges,
        opened,
        latestFinished,
        rows + count,
        estimatedRows);
  }

  /** Whether the sink has anything of the table that depends on this load's mark. */
  boolean isWorthKeeping(boolean hasPosition) {
    return rows > 0 || hasPosition;
  }

  /** The table's columns that no chunk carries. */
  List<String> lateColumns() {
    return mark.shape().columns().keySet().stream()
        .filter(name -> !columns.contains(name))
        .toList();
  }

  /** With another pass over the table, for the rows that have a value in a late column. */
  TableLoadProgress withLateColumnPass(String currentOrder) {
    Set<String> all = new TreeSet<>(columns);
    all.addAll(lateColumns());
    return new TableLoadProgress(
        mark,
        cause,
        keysOnly,
        all,
        partitions,
        lateColumns(),
        currentOrder,
        List.of(KeyRange.ALL),
        opened,
        finished,
        rows,
        estimatedRows);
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
