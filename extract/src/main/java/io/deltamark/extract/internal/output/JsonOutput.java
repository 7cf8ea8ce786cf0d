package io.deltamark.extract.internal.output;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.Row;
import io.deltamark.core.text.Json;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Writes rows' canonical bytes as JSON without decoding them. It is written by hand because it is
 * most of a pull's cost in this process: the {@code first-load} benchmark in docs/performance.md
 * measures it.
 */
public final class JsonOutput extends ByteOutput {
  private static final int LONGEST_ESCAPE = 6;

  /** A slice of this size fits the buffer even if every byte needs escaping. */
  private static final int SLICE_BYTES = 1 << 13;

  private static final byte[] NULL = "null".getBytes(US_ASCII);
  private static final byte[][] ESCAPES = escapes();

  /** The member names and value kinds of a JSON object that holds a row. */
  public static final class Fields {
    private final byte[][] prefixes;
    private final ColumnType.Kind[] kinds;

    /** For the member {@code ,"name":{...}}, which is left out if there are no columns. */
    public Fields(String name, List<Column> columns) {
      this(columns, ",\"" + name + "\":{");
    }

    /** For a top-level object. */
    public Fields(List<Column> columns) {
      this(columns, "{");
    }

    private Fields(List<Column> columns, String first) {
      prefixes = new byte[columns.size()][];
      kinds = new ColumnType.Kind[columns.size()];
      for (int i = 0; i < columns.size(); i++) {
        String opening = i == 0 ? first : ",";
        prefixes[i] = (opening + Json.write(columns.get(i).name()) + ":").getBytes(UTF_8);
        kinds[i] = columns.get(i).type().kind();
      }
    }
  }

  public JsonOutput(OutputStream stream) {
    super(stream);
  }

  private static byte[][] escapes() {
    byte[][] escapes = new byte[256][];
    for (char c = 0; c < ' '; c++) {
      escapes[c] = ("\\u" + HexFormat.of().toHexDigits(c)).getBytes(US_ASCII);
    }
    Map.of('"', "\\\"", '\\', "\\\\", '\n', "\\n", '\r', "\\r", '\t', "\\t")
        .forEach((c, escape) -> escapes[c] = escape.getBytes(US_ASCII));
    return escapes;
  }

  public void object(Fields fields, Row row) {
    if (fields.kinds.length == 0) {
      return;
    }
    byte[] bytes = row.bytes();
    for (int i = 0; i < fields.kinds.length; i++) {
      raw(fields.prefixes[i]);
      value(fields.kinds[i], bytes, row.offset(i), row.length(i));
    }
    raw('}');
  }

  private void value(ColumnType.Kind kind, byte[] bytes, int offset, int length) {
    if (length < 0) {
      raw(NULL);
      return;
    }
    switch (kind) {
      case BOOLEAN, INTEGER -> raw(bytes, offset, length);
      case DECIMAL, FLOAT -> {
        // NaN and the infinities are the only forms that end in a letter.
        if (bytes[offset + length - 1] <= '9') {
          raw(bytes, offset, length);
        } else {
          string(bytes, offset, length);
        }
      }
      case BINARY -> {
        raw('"');
        base64(bytes, offset, length);
        raw('"');
      }
      default -> string(bytes, offset, length);
    }
  }

  public void string(byte[] bytes, int offset, int length) {
    raw('"');
    for (int done = 0; done < length; done += SLICE_BYTES) {
      escape(bytes, offset + done, Math.min(length - done, SLICE_BYTES));
    }
    raw('"');
  }

  // Most values are a few bytes long, for which one loop beats a scan and an array copy.
  private void escape(byte[] bytes, int offset, int length) {
    makeRoom(length * LONGEST_ESCAPE);
    byte[] out = buffer;
    int at = end;
    for (int i = offset; i < offset + length; i++) {
      byte next = bytes[i];
      byte[] escape = ESCAPES[next & 0xff];
      if (escape == null) {
        out[at++] = next;
      } else {
        System.arraycopy(escape, 0, out, at, escape.length);
        at += escape.length;
      }
    }
    end = at;
  }
}
