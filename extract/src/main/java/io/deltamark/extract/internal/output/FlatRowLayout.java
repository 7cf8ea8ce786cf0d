package io.deltamark.extract.internal.output;

import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Row;
import io.deltamark.extract.Change;
import io.deltamark.extract.PulledTable;
import java.util.Arrays;
import java.util.List;

/** Lays a table's changes out as rows of equal width: the operation, then the table's columns. */
public final class FlatRowLayout {
  private final PulledTable table;
  private List<Column> carried = List.of();
  private int[] indexes;

  public FlatRowLayout(PulledTable table) {
    this.table = table;
    this.indexes = indexesIn(carried);
  }

  public static String operationColumn(PulledTable table) {
    return unusedName("dm_op", table);
  }

  /** Where Parquet keeps the values that their columns' types cannot hold. */
  public static String exactColumn(PulledTable table) {
    return unusedName("dm_exact", table);
  }

  private static String unusedName(String wanted, PulledTable table) {
    boolean taken =
        table.columns().stream()
            .map(Column::name)
            .anyMatch(name -> name.strip().equalsIgnoreCase(wanted));
    return taken ? unusedName(wanted + "_", table) : wanted;
  }

  /** The values that a change carries, to which {@link #valueIndex} then refers. */
  @SuppressWarnings("ReferenceEquality")
  public // A shortcut: the rows of one query share their list.
  Row valuesOf(Change change) {
    Row values = change.row().columns().isEmpty() ? change.key() : change.row();
    if (values.columns() != carried) {
      indexes = indexesIn(values.columns());
      carried = values.columns();
    }
    return values;
  }

  /** Where a column of the table is among the values; -1 if the change does not carry it. */
  public int valueIndex(int column) {
    return indexes[column];
  }

  private int[] indexesIn(List<Column> columns) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    int[] found = new int[names.size()];
    Arrays.fill(found, -1);
    for (int i = 0; i < columns.size(); i++) {
      int column = names.indexOf(columns.get(i).name());
      if (column < 0) {
        throw new RefusedException(
            table.name(),
            "its changes are identified by column " + columns.get(i).name() + ", which is excluded",
            "Do not exclude it");
      }
      found[column] = i;
    }
    return found;
  }
}
