package io.deltamark.capture.postgresql;

import static io.deltamark.core.internal.ReservedNames.keyLogColumn;
import static java.util.Objects.requireNonNull;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.text.Printable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** The table that a capture's triggers write keys to, and the SQL that depends on the key. */
final class PostgresqlKeyLog {
  /** Types of a fixed size whose equality is that of their bytes. */
  private static final Set<String> PLAIN_TYPES =
      Set.of(
          "smallint",
          "integer",
          "bigint",
          "oid",
          "uuid",
          "boolean",
          "date",
          "timestamp without time zone",
          "timestamp with time zone");

  // No array may near the 1 GB limit on a value, and a text key can be large.
  private static final int PLAIN_KEYS_PER_ARRAY = 500_000;
  private static final int OTHER_KEYS_PER_ARRAY = 1_000;

  private final Dialect dialect;
  private final List<Column> key;
  private final List<String> declaredTypes;
  private final List<String> types;

  PostgresqlKeyLog(InstallContext context, TableToCapture toCapture, PostgresqlTableFacts facts) {
    this.dialect = context.dialect();
    this.key = toCapture.keyColumns();
    // A type in the table's own schema is named through that schema's property.
    String schema = toCapture.tableName().schema();
    UnaryOperator<String> written =
        type ->
            type.startsWith(schema + ".")
                ? dialect.identifier(context.inChangelog(schema)).text()
                    + type.substring(schema.length())
                : type;
    this.declaredTypes = key.stream().map(Column::declaredType).map(written).toList();
    this.types =
        key.stream()
            .map(c -> written.apply(requireNonNull(facts.storageTypes().get(c.name()))))
            .toList();
    for (String type : types) {
      if (type.contains("$") || type.chars().anyMatch(Printable::isUnsafe)) {
        throw new RefusedException(
            toCapture.tableName(),
            "the name of key type " + type + " cannot be written in a changelog",
            "Rename the type");
      }
    }
  }

  /** Whether a row holds arrays of keys. It cannot if a key column is itself an array. */
  boolean storesArrays() {
    return types.stream().noneMatch(type -> type.endsWith("]"));
  }

  List<String> declaredTypes() {
    return declaredTypes;
  }

  Sql columnDefinitions() {
    String array = storesArrays() ? "[]" : "";
    return Sql.join(
        ",\n", key.size(), i -> Sql.of("%s %s", keyLogColumn(i), Sql.of(types.get(i) + array)));
  }

  /** Compressing an array costs the writer more than storing it. */
  Sql disableCompression() {
    return perColumn(i -> Sql.of("ALTER %s SET STORAGE EXTERNAL", keyLogColumn(i)));
  }

  /** The placeholders of the trigger functions. */
  Map<String, Sql> placeholders() {
    int cap = PLAIN_TYPES.containsAll(types) ? PLAIN_KEYS_PER_ARRAY : OTHER_KEYS_PER_ARRAY;
    String first = "ARRAY(SELECT %s FROM changed c LIMIT " + (cap + 1) + ") AS %s";
    return Map.of(
        "first_keys",
        perColumn(i -> Sql.of(first, value("c", i), keyLogColumn(i))),
        "log_columns",
        perColumn(ReservedNames::keyLogColumn),
        "old_key",
        perColumn(i -> asStored(value("OLD", i))),
        "new_key",
        perColumn(i -> asStored(value("NEW", i))),
        "changed_key",
        perColumn(i -> Sql.of("%s AS %s", value("c", i), keyLogColumn(i))),
        "key_arrays",
        perColumn(i -> Sql.of("array_agg(s.%s)", keyLogColumn(i))),
        "cap",
        Sql.number(cap),
        "key_moved",
        keyChanged());
  }

  /** Whether the key's bytes changed: 1.0 to 1.00 is a new key to a reader. */
  Sql keyChanged() {
    return Sql.join(
        " OR ",
        key.size(),
        i ->
            Sql.of(
                PLAIN_TYPES.contains(types.get(i))
                    ? "OLD.%s IS DISTINCT FROM NEW.%s"
                    : "NOT pg_catalog.record_image_eq(ROW(OLD.%s), ROW(NEW.%s))",
                column(i),
                column(i)));
  }

  private Sql perColumn(IntFunction<Sql> expression) {
    return Sql.join(", ", key.size(), expression);
  }

  private Sql asStored(Sql value) {
    return storesArrays() ? Sql.of("ARRAY[%s]", value) : value;
  }

  private Sql value(String row, int index) {
    Sql value = Sql.of(row + ".%s", column(index));
    boolean sameType = declaredTypes.get(index).equals(types.get(index));
    return sameType ? value : Sql.of("%s::%s", value, Sql.of(types.get(index)));
  }

  private Sql column(int index) {
    return dialect.identifier(key.get(index).name());
  }
}
