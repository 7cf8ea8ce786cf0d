package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.oracle.OracleTypes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;

/** How a table's key is stored in its key log and read in its triggers. */
final class OracleKeyLog {
  private static final String TEXT = "VARCHAR2(4000 BYTE)";
  private static final String NATIONAL_TEXT = "NVARCHAR2(2000)";

  private final Dialect dialect;
  private final TableName table;
  private final List<Column> key;

  OracleKeyLog(Dialect dialect, TableToCapture toCapture) {
    this.dialect = dialect;
    this.table = toCapture.tableName();
    this.key = toCapture.keyColumns();
  }

  /** The key log's columns. */
  Sql columnDefinitions() {
    IntFunction<String> name = i -> "%-9s ".formatted(ReservedNames.keyLogColumn(i).text());
    return Sql.join(",\n", key.size(), i -> Sql.of(name.apply(i) + storageType(key.get(i))));
  }

  /** Calls that compare each column with the dictionary when the changelog is applied. */
  Sql verifyKeyTypes() {
    return Sql.join("\n", key, this::verifyKeyType);
  }

  private Sql verifyKeyType(Column column) {
    Sql type = dialect.literal(OracleTypes.withoutSizes(column.declaredType()));
    return Sql.of("require_key(%s, %s);", dialect.literal(column.name()), type);
  }

  Map<String, Sql> placeholders() {
    Function<Column, Sql> kept =
        column -> Sql.of("%s = %s", comparable(":OLD", column), comparable(":NEW", column));
    return Map.of(
        "log_columns",
        Sql.join(", ", key.size(), ReservedNames::keyLogColumn),
        "old_key",
        Sql.join(", ", key, column -> field(":OLD", column)),
        "new_key",
        Sql.join(", ", key, column -> field(":NEW", column)),
        "key_kept",
        Sql.join("\n    AND ", key, kept));
  }

  private Sql field(String row, Column column) {
    return Sql.of(row + ".%s", dialect.identifier(column.name()));
  }

  // Under a writer's NLS_COMP = LINGUISTIC, 'abc' can equal 'ABC'.
  private Sql comparable(String row, Column column) {
    boolean text = Set.of(TEXT, NATIONAL_TEXT).contains(storageType(column));
    return text ? Sql.of("SYS.UTL_RAW.CAST_TO_RAW(%s)", field(row, column)) : field(row, column);
  }

  // The widest type of the family: widening the key column must not make the trigger fail a write.
  private String storageType(Column column) {
    String family = OracleTypes.withoutSizes(column.declaredType());
    return switch (family) {
      case "NUMBER", "FLOAT" -> "NUMBER";
      case "CHAR", "VARCHAR2" -> TEXT;
      case "NCHAR", "NVARCHAR2" -> NATIONAL_TEXT;
      case "RAW" -> "RAW(2000)";
      case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
          family.replace("TIMESTAMP", "TIMESTAMP(9)");
      case "INTERVAL YEAR TO MONTH" -> "INTERVAL YEAR(9) TO MONTH";
      case "INTERVAL DAY TO SECOND" -> "INTERVAL DAY(9) TO SECOND(9)";
      case "DATE", "BINARY_FLOAT", "BINARY_DOUBLE", "BOOLEAN", "ROWID", "UROWID" -> family;
      default -> {
        String type = "key column " + column.name() + " is " + column.declaredType();
        throw new RefusedException(
            table,
            type + ", which cannot be a key on Oracle",
            "Declare a key of number, character, RAW, date, timestamp or interval columns");
      }
    };
  }
}
