package io.deltamark.bench.pull.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.BitSet;
import java.util.function.LongUnaryOperator;

/**
 * What an output must hold of the reference table: each of these rows once, whole and current, and
 * no other. It reads any format that has one JSON row a line.
 *
 * @param revision by id, what {@link ReferenceTable#update} last gave the row
 */
public record ExpectedRows(BitSet upserts, BitSet deletes, LongUnaryOperator revision) {
  private static final String ID = "\"object_id\":";
  private static final String REVISED_ID = "\"data_object_id\":";
  private static final String LAST_COLUMN = "\"sharded\":\"N\"";

  /** The rows from 1 to {@code rows}. */
  public static ExpectedRows all(int rows, long revision) {
    BitSet ids = new BitSet();
    ids.set(1, rows + 1);
    return new ExpectedRows(ids, new BitSet(), id -> revision);
  }

  public static ExpectedRows none() {
    return all(0, 0);
  }

  /** The id of the row in a line. */
  public static int id(String line) {
    return Math.toIntExact(number(line, ID));
  }

  /**
   * The row's data_object_id, which is its id plus its revision. Fails if the line is cut short.
   */
  static long revisedId(String line) {
    long value = number(line, REVISED_ID);
    if (!line.contains(LAST_COLUMN) || !line.endsWith("}")) {
      throw wrongOutput("a row is cut short", line);
    }
    return value;
  }

  /** Checks the output of a pull, which must also end in a watermark. */
  public void checkPull(InputStream output) throws IOException {
    String last = checkRows(output);
    if (!last.startsWith("{\"op\":\"watermark\"")) {
      throw wrongOutput("it does not end in a watermark", last);
    }
  }

  /** Checks the rows in the output of any program, and returns its last line. */
  public String checkRows(InputStream output) throws IOException {
    BitSet upsertsLeft = (BitSet) upserts.clone();
    BitSet deletesLeft = (BitSet) deletes.clone();
    BufferedReader lines = new BufferedReader(new InputStreamReader(output, ISO_8859_1), 1 << 16);
    String last = "";
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.startsWith("{\"op\":\"delete\"")) {
        markSeen(deletesLeft, line);
      } else if (line.contains(ID)) {
        int id = markSeen(upsertsLeft, line);
        if (revisedId(line) != id + revision.applyAsLong(id)) {
          throw wrongOutput("a row is out of date", line);
        }
      }
      last = line;
    }
    if (!upsertsLeft.isEmpty() || !deletesLeft.isEmpty()) {
      String missing = upsertsLeft.cardinality() + " rows and " + deletesLeft.cardinality();
      throw wrongOutput(missing + " deletes are missing", last);
    }
    return last;
  }

  private static int markSeen(BitSet left, String line) {
    int id = id(line);
    if (!left.get(id)) {
      throw wrongOutput("a row came twice, or had not changed", line);
    }
    left.clear(id);
    return id;
  }

  private static long number(String line, String member) {
    int start = line.indexOf(member) + member.length();
    int end = start;
    while (end < line.length() && Character.isDigit(line.charAt(end))) {
      end++;
    }
    if (start < member.length() || end == start) {
      throw wrongOutput("a row lacks " + member, line);
    }
    return Long.parseLong(line, start, end, 10);
  }

  private static IllegalStateException wrongOutput(String problem, String line) {
    return new IllegalStateException(
        "The output is wrong: " + problem + ". Last line read: " + line);
  }
}
