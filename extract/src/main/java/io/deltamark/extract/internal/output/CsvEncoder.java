package io.deltamark.extract.internal.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.Row;
import io.deltamark.extract.Change;
import io.deltamark.extract.PulledTable;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.stream.Stream;

/** Writes a table's changes as CSV, with the operation first. */
public final class CsvEncoder implements FileEncoder {
  private static final byte[][] OPERATIONS =
      Arrays.stream(Change.Operation.values())
          .map(operation -> operation.toString().getBytes(US_ASCII))
          .toArray(byte[][]::new);

  private final CsvOutput out;
  private final FlatRowLayout layout;
  private final ColumnType.Kind[] kinds;

  /** Starts with the header. */
  public CsvEncoder(OutputStream stream, PulledTable table, boolean spreadsheetSafe) {
    this.out = new CsvOutput(stream, spreadsheetSafe);
    this.layout = new FlatRowLayout(table);
    this.kinds =
        table.columns().stream()
            .map(column -> column.type().kind())
            .toArray(ColumnType.Kind[]::new);
    Stream<String> names = table.columns().stream().map(Column::name);
    out.header(Stream.concat(Stream.of(FlatRowLayout.operationColumn(table)), names).toList());
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The array is made from the same enum.
  public void write(Change change) {
    Row values = layout.valuesOf(change);
    out.raw(OPERATIONS[change.operation().ordinal()]);
    for (int column = 0; column < kinds.length; column++) {
      out.raw(',');
      int index = layout.valueIndex(column);
      if (index >= 0) {
        out.cell(kinds[column], values, index);
      }
    }
    out.raw('\n');
  }

  @Override
  public void flush() {
    out.flush();
  }
}
