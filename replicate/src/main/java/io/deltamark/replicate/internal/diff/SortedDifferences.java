package io.deltamark.replicate.internal.diff;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.Row;
import io.deltamark.core.internal.errors.TableErrors;
import io.deltamark.core.internal.values.RowBuffer;
import io.deltamark.extract.Change;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Difference;
import io.deltamark.replicate.internal.merge.ChangeStager;
import io.deltamark.replicate.internal.merge.StagedChanges;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The differences that a comparison found, in order, on disk if they are many. Both sides' columns
 * have the left one's names.
 */
public final class SortedDifferences implements AutoCloseable {
  private final ExternalSorter spool = new ExternalSorter();
  private final List<ColumnPair> pairs;
  private final List<Integer> key;
  private final boolean updates;
  private final String label;
  private final List<Column> left;
  private final List<Column> right;
  private final List<Column> leftKey;
  private final List<Column> rightKey;
  private Counts counts = Counts.NONE;

  SortedDifferences(TableComparison comparison) {
    this.pairs = comparison.pairs();
    this.label = comparison.left().label();
    this.key = comparison.key();
    this.updates = comparison.updates() && comparison.byKey();
    this.left = comparison.columns(true);
    this.right =
        pairs.stream()
            .map(
                pair ->
                    new Column(
                        pair.left().name(),
                        pair.right().type(),
                        pair.right().declaredType(),
                        true,
                        ""))
            .toList();
    this.leftKey = key.stream().map(left::get).toList();
    this.rightKey = key.stream().map(right::get).toList();
  }

  /** Adds a row of one side that the other lacks, or two that differ. */
  void add(ExternalSorter.@Nullable Entry one, ExternalSorter.@Nullable Entry other) {
    if (one != null && other != null && !updates) {
      add(one, null);
      add(null, other);
      return;
    }
    counts =
        counts.plus(
            new Counts(
                other == null ? 1 : 0, one != null && other != null ? 1 : 0, one == null ? 1 : 0));
    byte[] sortKey = (one != null ? one : requireNonNull(other)).key();
    byte[] phased =
        ByteBuffer.allocate(1 + sortKey.length)
            .put((byte) (updates || one == null ? 0 : 1))
            .put(sortKey)
            .array();
    List<byte @Nullable []> sides = new ArrayList<>();
    sides.add(one == null ? null : one.packed());
    sides.add(other == null ? null : other.packed());
    spool.add(ExternalSorter.Entry.of(phased, sides));
  }

  public Counts counts() {
    return counts;
  }

  public List<ColumnPair> pairs() {
    return pairs;
  }

  public List<Integer> key() {
    return key;
  }

  public List<Column> columns() {
    return left;
  }

  public void forEach(Consumer<Difference> visitor) {
    TableErrors.catchOutOfMemory(
        () -> label,
        () -> {
          spool.sorted().forEachRemaining(entry -> visitor.accept(difference(entry)));
          return true;
        });
  }

  private Difference difference(ExternalSorter.Entry entry) {
    // The entry's two values are the sides' own entries.
    ByteBuffer sizes = ByteBuffer.wrap(entry.packed());
    int leftSize = sizes.getInt(0);
    int rightAt = Integer.BYTES + Math.max(0, leftSize);
    if (leftSize < 0) {
      Row others = entry.row(right, rightAt + Integer.BYTES);
      return new Difference(
          Difference.Status.DEL, keyOf(rightKey, others), others, Optional.empty(), List.of());
    }
    Row ones = entry.row(left, Integer.BYTES);
    if (sizes.getInt(rightAt) < 0) {
      return new Difference(
          Difference.Status.NEW, keyOf(leftKey, ones), ones, Optional.empty(), List.of());
    }
    Row others = entry.row(right, rightAt + Integer.BYTES);
    return new Difference(
        Difference.Status.UPD,
        keyOf(leftKey, ones),
        ones,
        Optional.of(others),
        IntStream.range(0, pairs.size())
            .filter(i -> !pairs.get(i).same(ones, others, i))
            .boxed()
            .toList());
  }

  private Row keyOf(List<Column> columns, Row values) {
    List<byte @Nullable []> some = new ArrayList<>();
    key.forEach(i -> some.add(RowBuffer.copyValue(values, i)));
    return RowBuffer.of(columns, some);
  }

  /** The names of the columns in which some row differs. */
  public List<String> changedColumns() {
    SortedSet<Integer> changed = new TreeSet<>();
    if (counts.updates() > 0) {
      forEach(found -> changed.addAll(found.changed()));
    }
    return changed.stream().map(i -> left.get(i).name()).toList();
  }

  /** Stages the changes that make the right side the left one. */
  public StagedChanges stage(ChangeStager staging) {
    forEach(
        found -> {
          boolean gone = found.status() == Difference.Status.DEL;
          staging.add(
              gone ? Change.Operation.DELETE : Change.Operation.UPSERT,
              gone ? found.key() : found.row());
        });
    return staging.finish();
  }

  @Override
  public void close() {
    spool.close();
  }
}
