package io.deltamark.extract.postgresql;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.internal.values.RowBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Turns one line of COPY's text format into canonical values, in place where they fit. Every row of
 * the {@code first-load} benchmark passes through it, so it avoids making strings.
 */
final class CopyTextParser {
  private final RowBuffer row;
  private final ColumnType.Kind[] kinds;
  private final int[] converted;

  CopyTextParser(List<Column> columns) {
    this.row = new RowBuffer(columns);
    this.kinds =
        columns.stream().map(column -> column.type().kind()).toArray(ColumnType.Kind[]::new);
    this.converted =
        IntStream.range(0, kinds.length).filter(i -> needsConversion(kinds[i])).toArray();
  }

  private static boolean needsConversion(ColumnType.Kind kind) {
    return switch (kind) {
      case BINARY, DATE, TIME_TZ, TIMESTAMP, TIMESTAMP_TZ -> true;
      default -> false;
    };
  }

  RowBuffer row() {
    return row;
  }

  /** Parses a line, which ends in a newline, and takes its bytes over. */
  void parse(byte[] line) {
    row.adopt(line);
    int end = line.length - 1;
    int at = 0;
    for (int column = 0; column < kinds.length; column++) {
      int start = at;
      while (at < end && line[at] != '\t' && line[at] != '\\') {
        at++;
      }
      if (at < end && line[at] == '\\') {
        at = unescape(line, column, start, at);
      } else {
        row.setBounds(column, start, at - start);
      }
      at++;
    }
    for (int column : converted) {
      if (!row.isNull(column)) {
        convert(column);
      }
    }
    // A binary value took twice its size as text.
    row.compact();
  }

  /** Finishes a field from its first backslash, and returns where it ended. */
  private int unescape(byte[] line, int column, int start, int backslash) {
    if (line[backslash + 1] == 'N') {
      row.setBounds(column, start, -1);
      return backslash + 2;
    }
    int end = line.length - 1;
    int at = backslash;
    int out = backslash;
    while (at < end && line[at] != '\t') {
      byte next = line[at++];
      line[out++] = next == '\\' ? unescaped(line[at++]) : next;
    }
    row.setBounds(column, start, out - start);
    return at;
  }

  private static byte unescaped(byte code) {
    return switch (code) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0b;
      default -> code;
    };
  }

  private void convert(int column) {
    byte[] bytes = row.bytes();
    int start = row.offset(column);
    int length = row.length(column);
    ColumnType.Kind kind = kinds[column];
    if (kind == ColumnType.Kind.BINARY) {
      int size = (length - "\\x".length()) / 2;
      for (int i = 0; i < size; i++) {
        bytes[start + i] =
            (byte)
                (HexFormat.fromHexDigit(bytes[start + 2 + 2 * i]) << 4
                    | HexFormat.fromHexDigit(bytes[start + 3 + 2 * i]));
      }
      row.setBounds(column, start, size);
    } else if (kind == ColumnType.Kind.TIME_TZ) {
      // A whole-hour offset comes without its minutes.
      if (bytes[start + length - 3] != ':') {
        row.put(column, row.text(column) + ":00");
      }
    } else if (bytes[start + 4] != '-' || bytes[start + length - 1] == 'C') {
      row.put(column, toIsoExtendedYear(requireNonNull(row.text(column))));
    } else if (kind != ColumnType.Kind.DATE) {
      bytes[start + "2026-01-05".length()] = 'T';
      if (kind == ColumnType.Kind.TIMESTAMP_TZ) {
        bytes[start + length - "+00".length()] = 'Z';
        row.setBounds(column, start, length - 2);
      }
    }
  }

  /** Infinities stay; years after 9999 get a sign, and 1 BC is year 0, as ISO 8601 has it. */
  private static String toIsoExtendedYear(String text) {
    if (text.endsWith("infinity")) {
      return text;
    }
    int dash = text.indexOf('-');
    int year = Integer.parseInt(text, 0, dash, 10);
    String rest = text.substring(dash).replace(" BC", "").replace(' ', 'T').replace("+00", "Z");
    return text.endsWith(" BC")
        ? (year == 1 ? "" : "-") + String.format(Locale.ROOT, "%04d", year - 1) + rest
        : "+" + year + rest;
  }
}
