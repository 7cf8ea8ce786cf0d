package io.deltamark.extract.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import io.deltamark.core.ColumnType;
import io.deltamark.core.Row;
import java.io.OutputStream;
import java.util.List;

/**
 * Writes CSV by RFC 4180, but with line feeds. Text is always quoted and NULL is an unquoted empty
 * field, as in PostgreSQL's COPY. It is written by hand because no library that we ship writes CSV,
 * and it copies bytes without decoding them.
 */
public final class CsvOutput extends ByteOutput {
  private static final String FORMULA_STARTS = "=+-@\uff1d\uff0b\uff0d\uff20";

  private final boolean spreadsheetSafe;

  public CsvOutput(OutputStream stream, boolean spreadsheetSafe) {
    super(stream);
    this.spreadsheetSafe = spreadsheetSafe;
  }

  public void header(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      byte[] name = names.get(i).getBytes(UTF_8);
      if (names.get(i).matches("\\w+")) {
        raw(name);
      } else {
        quoted(name, 0, name.length);
      }
      raw(i < names.size() - 1 ? ',' : '\n');
    }
  }

  public void cell(ColumnType.Kind kind, Row row, int column) {
    byte[] bytes = row.bytes();
    int offset = row.offset(column);
    int length = row.length(column);
    if (length < 0) {
      return;
    }
    switch (kind) {
      case TEXT, JSON, OTHER -> quoted(bytes, offset, length);
      case BINARY -> {
        raw('"');
        // The first six bits are 62 when the base64 starts with a plus.
        if (spreadsheetSafe && length > 0 && (bytes[offset] & 0xfc) == 62 << 2) {
          raw('\'');
        }
        base64(bytes, offset, length);
        raw('"');
      }
      // A negative number is no formula, but -Infinity is.
      case INTEGER, DECIMAL, FLOAT ->
          unquoted(bytes, offset, length, bytes[offset + length - 1] > '9');
      default -> unquoted(bytes, offset, length, true);
    }
  }

  private void unquoted(byte[] bytes, int offset, int length, boolean mayBeFormula) {
    if (mayBeFormula) {
      escapeFormula(bytes, offset, length);
    }
    raw(bytes, offset, length);
  }

  private void quoted(byte[] bytes, int offset, int length) {
    raw('"');
    escapeFormula(bytes, offset, length);
    int from = offset;
    int stop = offset + length;
    for (int i = offset; i < stop; i++) {
      if (bytes[i] == '"') {
        raw(bytes, from, i + 1 - from);
        from = i;
      }
    }
    raw(bytes, from, stop - from);
    raw('"');
  }

  /**
   * Puts an apostrophe before a possible formula. A leading apostrophe gets one too, so that a
   * reader can always remove the first.
   */
  private void escapeFormula(byte[] bytes, int offset, int length) {
    if (spreadsheetSafe && length > 0) {
      char first = new String(bytes, offset, Math.min(length, 4), UTF_8).charAt(0);
      if (first == '\''
          || first < ' '
          || Character.isSpaceChar(first)
          || FORMULA_STARTS.indexOf(first) >= 0) {
        raw('\'');
      }
    }
  }
}
