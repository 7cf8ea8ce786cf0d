package io.deltamark.replicate.internal.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.Column;
import io.deltamark.core.Row;
import io.deltamark.core.internal.values.StableHash;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The hash that a history stores: SHA-256 over the name and value of each tracked column that is
 * not NULL, each with its length. So a column that is added changes no hash until it has a value.
 */
public final class HistoryRowHash {
  private final MessageDigest digest = StableHash.sha256();
  private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
  private final int[] tracked;
  private final byte[][] names;

  public HistoryRowHash(List<Column> columns, Set<String> untracked) {
    this.tracked =
        IntStream.range(0, columns.size())
            .filter(i -> !untracked.contains(columns.get(i).name()))
            .toArray();
    this.names =
        columns.stream().map(column -> column.name().getBytes(UTF_8)).toArray(byte[][]::new);
  }

  public byte[] of(Row row) {
    for (int i : tracked) {
      if (!row.isNull(i)) {
        add(names[i], 0, names[i].length);
        add(row.bytes(), row.offset(i), row.length(i));
      }
    }
    return HexFormat.of()
        .formatHex(digest.digest(), 0, RetentionMode.HASH_DIGITS / 2)
        .getBytes(US_ASCII);
  }

  private void add(byte[] bytes, int offset, int count) {
    digest.update(length.clear().putInt(count).flip());
    digest.update(bytes, offset, count);
  }
}
