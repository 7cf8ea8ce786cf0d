package io.deltamark.capture;

import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.capture.internal.generate.DesiredCapture;
import io.deltamark.capture.internal.source.CaptureResolver;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.TablePattern;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds a changelog from declared keys, for teams whose DBA applies the change. */
public final class OfflineChangelog {
  // A type is pasted into DDL, so it may hold only what a type name needs.
  private static final Pattern TYPE =
      Pattern.compile("[A-Za-z][\\w .]*(\\([\\w ,*-]+\\)[\\w ]*){0,2}(\\[])*");

  private final Dialect dialect;
  private final SortedMap<TableName, Table> tables = new TreeMap<>();
  private final SortedMap<TableName, CaptureOptions> options = new TreeMap<>();
  private Grantees grantees = Grantees.NONE;
  private @Nullable String home;

  OfflineChangelog(Dialect dialect) {
    this.dialect = dialect;
  }

  /**
   * Adds a table. Names fold as the database folds them, unless quoted.
   *
   * @param name {@code schema.table}
   * @param keyTypes each key column with its SQL type, in key order
   */
  public OfflineChangelog table(String name, Map<String, String> keyTypes, CaptureOptions how) {
    TableName table = tableName(name);
    List<Column> columns = new ArrayList<>();
    keyTypes.forEach((column, type) -> columns.add(keyColumn(table, column, type.strip())));
    List<String> key = columns.stream().map(Column::name).toList();
    if (key.isEmpty() && how.mode().hasTriggers()) {
      throw new RefusedException(
          table,
          "its key is not declared",
          "With no database to ask, give each key column with its type");
    }
    CaptureOptions folded =
        how.withKey(key)
            .withKeyDeclared(!key.isEmpty())
            .withExcludedColumns(storedNames(how.excludedColumns()))
            .withColumn(how.column().map(this::storedName).orElse(""));
    // The other columns are known only by name, from the options that mention them.
    Set<String> others = new LinkedHashSet<>(folded.excludedColumns());
    folded.column().ifPresent(others::add);
    others.addAll(storedNames(how.parentColumns()));
    others.removeAll(key);
    for (String column : others) {
      columns.add(new Column(column, ColumnType.of(ColumnType.Kind.TIMESTAMP), "", true, ""));
    }
    if (tables.put(table, new Table(table, columns, key)) != null) {
      throw new RefusedException(table, "it is declared twice", "Keep one");
    }
    options.put(table, folded);
    return this;
  }

  /** Also gives these users or roles what they need to pull. */
  public OfflineChangelog grantingTo(List<String> users) {
    grantees = new Grantees(users, grantees.purgers());
    return this;
  }

  /** Also gives these users or roles what they need to pull and to purge. */
  public OfflineChangelog grantingPurgeTo(List<String> users) {
    grantees = new Grantees(grantees.readers(), users);
    return this;
  }

  /** Keeps Deltamark's objects in this schema. */
  public OfflineChangelog homeSchema(String schema) {
    home = storedName(schema);
    return this;
  }

  public Changelog build() {
    if (tables.isEmpty()) {
      throw new RefusedException("tables", "none is declared", "Declare each table with its key");
    }
    String schema = home != null ? home : defaultHome();
    List<TableToCapture> tablesToCapture =
        new CaptureResolver(dialect, tables, List.of(), Map.of()).resolve(options);
    DesiredCapture desired =
        new DesiredCapture(
            new InstallContext(dialect, schema, null),
            tablesToCapture,
            grantees,
            List.of(),
            capture -> List.of(),
            toCapture -> Optional.empty());
    return new Changelog(revise -> revise.apply(desired));
  }

  // All tables must agree on the home schema. If the first one chose it, adding a table could move
  // it, and that would change every checksum.
  private String defaultHome() {
    List<String> homes =
        tables.keySet().stream()
            .map(table -> dialect.defaultHomeSchema(table.schema()))
            .distinct()
            .toList();
    if (homes.size() > 1) {
      throw new RefusedException(
          String.join(", ", homes),
          "the tables are in several schemas",
          "Choose the schema for Deltamark's own objects");
    }
    return homes.get(0);
  }

  private TableName tableName(String name) {
    TablePattern pattern = TablePattern.parseName(name);
    TablePattern.Part schema = pattern.schema();
    if (schema == null) {
      throw new RefusedException(
          name, "it names no schema", "With no database to ask, write schema.table");
    }
    return new TableName(schema.storedName(dialect), pattern.name().storedName(dialect));
  }

  private Column keyColumn(TableName table, String column, String type) {
    if (!TYPE.matcher(type).matches()) {
      throw new RefusedException(
          table,
          "'" + type + "' is not a type for key column " + column,
          "Write it as in CREATE TABLE");
    }
    return new Column(
        storedName(column),
        ColumnType.of(ColumnType.Kind.OTHER),
        dialect.normalizeType(type),
        false,
        "");
  }

  private String storedName(String name) {
    return TablePattern.parseIdentifier(name, dialect);
  }

  private List<String> storedNames(List<String> names) {
    return names.stream().map(this::storedName).toList();
  }
}
