package io.deltamark.extract.debezium;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.jr.ob.JSON;
import io.deltamark.core.ColumnType;
import io.deltamark.core.Row;
import io.deltamark.core.internal.values.RowBuffer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.UUID;

/** The type of a column's field in Debezium's envelope. */
public enum FieldType {
  BOOLEAN(""),
  INT16(""),
  INT32(""),
  INT64(""),
  FLOAT32(""),
  FLOAT64(""),
  /** A BigDecimal of the column's scale. */
  DECIMAL("org.apache.kafka.connect.data.Decimal"),
  /** A BigDecimal, to be sent as its scale and its unscaled value. */
  VARIABLE_DECIMAL("io.debezium.data.VariableScaleDecimal"),
  STRING(""),
  BYTES(""),
  /** Days since 1970. */
  DATE("io.debezium.time.Date"),
  MICRO_TIME("io.debezium.time.MicroTime"),
  ZONED_TIME("io.debezium.time.ZonedTime"),
  MICRO_TIMESTAMP("io.debezium.time.MicroTimestamp"),
  NANO_TIMESTAMP("io.debezium.time.NanoTimestamp"),
  ZONED_TIMESTAMP("io.debezium.time.ZonedTimestamp"),
  UUID("io.debezium.data.Uuid"),
  JSON("io.debezium.data.Json");

  private final String schemaName;

  FieldType(String schemaName) {
    this.schemaName = schemaName;
  }

  /** The name of its logical type; empty for a plain one. */
  public String schemaName() {
    return schemaName;
  }

  static FieldType of(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case INTEGER ->
          type.precision() <= Short.SIZE ? INT16 : type.precision() <= Integer.SIZE ? INT32 : INT64;
      case DECIMAL -> type.precision() == ColumnType.UNLIMITED ? VARIABLE_DECIMAL : DECIMAL;
      case FLOAT -> type.precision() == Float.SIZE ? FLOAT32 : FLOAT64;
      case TEXT, INTERVAL, OTHER -> STRING;
      case BINARY -> BYTES;
      case DATE -> DATE;
      case TIME -> MICRO_TIME;
      case TIME_TZ -> ZONED_TIME;
      case TIMESTAMP -> type.precision() > 6 ? NANO_TIMESTAMP : MICRO_TIMESTAMP;
      case TIMESTAMP_TZ -> ZONED_TIMESTAMP;
      case UUID -> UUID;
      case JSON -> JSON;
    };
  }

  /** Converts a value that is not NULL. Throws what the JDK's parsers throw if it cannot. */
  Object value(Row row, int column) {
    if (this == BYTES) {
      return requireNonNull(RowBuffer.copyValue(row, column));
    }
    String text = requireNonNull(row.text(column));
    return switch (this) {
      case BOOLEAN -> Boolean.valueOf(text);
      case INT16 -> Short.valueOf(text);
      case INT32 -> Integer.valueOf(text);
      case INT64 -> Long.valueOf(text);
      case FLOAT32 -> Float.valueOf(text);
      case FLOAT64 -> Double.valueOf(text);
      case DECIMAL ->
          new BigDecimal(text)
              .setScale(row.columns().get(column).type().scale(), RoundingMode.UNNECESSARY);
      case VARIABLE_DECIMAL -> new BigDecimal(text);
      case DATE -> Integer.valueOf(Math.toIntExact(LocalDate.parse(text).toEpochDay()));
      case MICRO_TIME ->
          Long.valueOf(
              Duration.parse(text.replaceFirst("^(-?)(\\d+):(\\d+):(.*)", "$1PT$2H$3M$4S"))
                      .toNanos()
                  / 1000);
      case MICRO_TIMESTAMP -> Long.valueOf(sinceEpoch(text, 1_000_000));
      case NANO_TIMESTAMP -> Long.valueOf(sinceEpoch(text, 1_000_000_000));
      case ZONED_TIMESTAMP -> Instant.parse(text).toString();
      case STRING, BYTES, ZONED_TIME, UUID, JSON -> text;
    };
  }

  private static long sinceEpoch(String text, int perSecond) {
    Instant time = LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
    return Math.addExact(
        Math.multiplyExact(time.getEpochSecond(), perSecond),
        time.getNano() / (1_000_000_000 / perSecond));
  }
}
