package io.deltamark.extract.debezium;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Row;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.mode.ModeDefinition;
import io.deltamark.extract.Change;
import io.deltamark.extract.PulledTable;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The parts of Debezium's envelope for one table's changes. */
public final class Envelope {
  /** The value of {@code source.connector}. */
  public static final String CONNECTOR = "deltamark";

  private final PulledTable table;
  private final Map<String, FieldType> types = new HashMap<>();
  private final String advice;

  /**
   * Refuses a table in parent-only capture.
   *
   * @param textColumns the names, in any letter case, of the columns that are sent as text
   * @param textSetting how the user names those
   */
  public Envelope(PulledTable table, Collection<String> textColumns, String textSetting) {
    requireExpressible(table.name(), table.mode());
    this.table = table;
    this.advice = "Send that column as text, with " + textSetting;
    for (Column column : table.columns()) {
      boolean asText = textColumns.stream().anyMatch(column.name()::equalsIgnoreCase);
      types.put(column.name(), asText ? FieldType.STRING : FieldType.of(column.type()));
    }
  }

  /** Refuses a mode whose changes the envelope cannot express. */
  public static void requireExpressible(TableName table, CaptureMode mode) {
    if (ModeDefinition.of(mode).readsThroughParent()) {
      throw new RefusedException(
          table,
          "it is captured through its parent, and no event can say that all of a parent's rows are gone",
          "Install it in stamp or log mode, or leave it out");
    }
  }

  public FieldType type(Column column) {
    return requireNonNull(types.get(column.name()));
  }

  /**
   * {@code t} for a reset, {@code r} for the rows that follow it, {@code d} for a delete, and
   * {@code u} for any other row, new or not.
   */
  public String operation(Change change) {
    return switch (change.operation()) {
      case RESET -> "t";
      case DELETE, CLEAR -> "d";
      case UPSERT -> isSnapshot() ? "r" : "u";
    };
  }

  /** Whether the table is being sent whole. */
  public boolean isSnapshot() {
    return table.resetCause().isPresent();
  }

  /** A value of the change's key or row, as its {@link FieldType} has it. */
  public @Nullable Object value(Change change, Row row, int index) {
    Column column = row.columns().get(index);
    try {
      return row.isNull(index) ? null : type(column).value(row, index);
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      Row key = change.key();
      throw FailureException.lasting(
          table.name(),
          "column "
              + column.name()
              + " of the row with "
              + IntStream.range(0, key.columns().size())
                  .mapToObj(i -> key.columns().get(i).name() + " = " + key.text(i))
                  .collect(joining(", "))
              + " has a value that "
              + type(column).schemaName()
              + " cannot hold",
          advice,
          null);
    }
  }
}
