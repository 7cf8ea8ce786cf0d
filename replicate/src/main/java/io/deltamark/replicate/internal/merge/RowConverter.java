package io.deltamark.replicate.internal.merge;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.Row;
import io.deltamark.core.internal.values.RowBuffer;
import io.deltamark.replicate.Replacement;
import io.deltamark.replicate.internal.engine.TypeRules;
import io.deltamark.replicate.internal.value.CanonicalValues;
import io.deltamark.replicate.internal.value.HistoryRowHash;
import io.deltamark.replicate.internal.value.RetentionMode;
import io.deltamark.replicate.internal.value.RowBatch;
import io.deltamark.replicate.internal.value.UnrepresentableValueException;
import io.deltamark.replicate.internal.value.ValueConverter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns source rows of one shape into a destination's, with a history's hash last. For one thread.
 */
public final class RowConverter {
  /** A value of this size is worth not copying. */
  private static final int LARGE_BYTES = 1 << 16;

  private final MergeTarget destination;
  private final List<Column> targets = new ArrayList<>();
  private final List<Integer> sourceKey;
  private final Cell[] cells;
  private final @Nullable HistoryRowHash hash;
  private final Map<String, Long> replaced;

  private record Cell(
      int index,
      String name,
      Column target,
      boolean inKey,
      boolean sameType,
      ValueConverter fit,
      @Nullable Replacement rule) {}

  /** Counts the values that it replaces into {@code replaced}, by table and column. */
  RowConverter(
      MergeTarget destination,
      List<Column> source,
      boolean wholeRows,
      TypeRules types,
      Map<String, Long> replaced) {
    this.destination = destination;
    this.replaced = replaced;
    List<Cell> found = new ArrayList<>();
    for (int i = 0; i < source.size(); i++) {
      Column from = source.get(i);
      Column to = destination.columns().get(from.name());
      if (to != null) {
        boolean inKey = !wholeRows || destination.key().contains(from.name());
        boolean same =
            destination.sameEngine()
                && from.declaredType().equals(to.declaredType())
                && from.type().equals(to.type());
        found.add(
            new Cell(
                i,
                from.name(),
                to,
                inKey,
                same,
                new ValueConverter(from, to, types),
                inKey ? null : destination.rules().get(from.name())));
        targets.add(to);
      }
    }
    this.cells = found.toArray(Cell[]::new);
    this.sourceKey = found.stream().filter(Cell::inKey).map(Cell::index).toList();
    this.hash =
        wholeRows && destination.keeping().hashed()
            ? new HistoryRowHash(source, destination.untracked())
            : null;
    if (hash != null) {
      targets.add(destination.ownColumn(RetentionMode.ROW_HASH));
    }
  }

  List<Column> targets() {
    return targets;
  }

  /** Where the key is among the targets. */
  List<Integer> key() {
    return IntStream.range(0, cells.length).filter(i -> cells[i].inKey()).boxed().toList();
  }

  void add(Row row, RowBatch batch) {
    for (Cell cell : cells) {
      int length = row.length(cell.index());
      if (cell.sameType() && (length >= 0 || (cell.target().nullable() && !cell.inKey()))) {
        batch.add(row.bytes(), row.offset(cell.index()), length);
      } else if (length > LARGE_BYTES && cell.fit().acceptsUnchanged(row, cell.index())) {
        batch.add(row.bytes(), row.offset(cell.index()), length);
      } else {
        batch.add(fitted(cell, row));
      }
    }
    if (hash != null) {
      batch.add(hash.of(row));
    }
  }

  private byte @Nullable [] fitted(Cell cell, Row row) {
    byte[] value = RowBuffer.copyValue(row, cell.index());
    try {
      UnrepresentableValueException.rejectIf(
          value == null && cell.inKey(), "it is NULL, and part of the key");
      return cell.fit().convertExactly(value);
    } catch (UnrepresentableValueException unfit) {
      Replacement rule = cell.rule();
      if (rule == null) {
        throw failure(
            destination,
            row,
            sourceKey,
            cell.target(),
            unfit.getMessage(),
            cell.inKey() ? "" : ", or sync with a --replace rule for it");
      }
      try {
        byte[] instead = cell.fit().replace(value, rule);
        replaced.merge(destination.label() + "." + cell.name(), 1L, Long::sum);
        return instead;
      } catch (UnrepresentableValueException again) {
        throw failure(
            destination,
            row,
            sourceKey,
            cell.target(),
            unfit.getMessage()
                + ", and its replacement does not fit either ("
                + again.getMessage()
                + ")",
            ", or choose another --replace rule");
      }
    }
  }

  public static FailureException failure(
      MergeTarget destination,
      Row row,
      List<Integer> key,
      Column column,
      @Nullable String reason,
      String advice) {
    return FailureException.lasting(
        destination.label(),
        "column "
            + column.name()
            + " ("
            + column.declaredType()
            + ") cannot hold the value of "
            + (key.isEmpty() ? "a row" : "the row with " + CanonicalValues.describeKey(row, key))
            + ": "
            + reason,
        "The pending changes were not applied. Change the value or the column" + advice,
        null);
  }
}
