package io.deltamark.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.core.internal.values.RowBuffer;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of one row, valid until its cursor moves on. Values are held in the canonical
 * form of their {@link ColumnType.Kind}.
 */
public interface Row {
  /** The columns, in the order of the indexes below. */
  List<Column> columns();

  /** The array that holds the values' canonical bytes. Do not change or keep it. */
  byte[] bytes();

  /** Where a value starts in {@link #bytes()}. */
  int offset(int column);

  /** A value's length in {@link #bytes()}, or -1 for NULL. */
  int length(int column);

  /** Whether the value is SQL NULL. */
  default boolean isNull(int column) {
    return length(column) < 0;
  }

  /** The canonical form as a string, with binary values in base64. */
  default @Nullable String text(int column) {
    if (isNull(column)) {
      return null;
    }
    return columns().get(column).type().kind() == ColumnType.Kind.BINARY
        ? Base64.getEncoder().encodeToString(requireNonNull(RowBuffer.copyValue(this, column)))
        : new String(bytes(), offset(column), length(column), UTF_8);
  }

  /**
   * The value as a Boolean, Long, BigDecimal, Double, byte[], UUID or {@code java.time} value. What
   * those cannot hold, such as a decimal NaN or an infinite date, and all else is a String.
   */
  default @Nullable Object value(int column) {
    if (isNull(column)) {
      return null;
    }
    ColumnType type = columns().get(column).type();
    return type.kind() == ColumnType.Kind.BINARY
        ? RowBuffer.copyValue(this, column)
        : TypedValues.parse(type, requireNonNull(text(column)));
  }

  /** The typed values by column name, safe to keep. */
  default Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < columns().size(); i++) {
      values.put(columns().get(i).name(), value(i));
    }
    return values;
  }
}
