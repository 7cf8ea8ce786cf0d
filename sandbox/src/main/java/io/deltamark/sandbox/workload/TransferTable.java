package io.deltamark.sandbox.workload;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One of the workload's tables. Its names are unquoted, so each database folds their case. */
public final class TransferTable {
  /** The column whose sum over both tables never changes. */
  public static final String AMOUNT = "amount";

  private static final List<String> REGIONS = List.of("north", "east", "south", "west");

  private final String schema;
  private final String name;
  private final boolean composite;

  TransferTable(String schema, String name, boolean composite) {
    this.schema = schema;
    this.name = name;
    this.composite = composite;
  }

  public String name() {
    return name;
  }

  /** The name with its schema, ready for SQL. */
  public String qualifiedName() {
    return schema + "." + name;
  }

  public List<String> keyColumns() {
    return composite ? List.of("region", "slot") : List.of("id");
  }

  @Override
  public String toString() {
    return qualifiedName();
  }

  /** The key values of the row with this number. */
  List<Object> key(int row) {
    return composite
        ? List.of(REGIONS.get(row % REGIONS.size()), (long) (row / REGIONS.size()))
        : List.of((long) row);
  }

  /** The values for {@link #insertSql}. */
  List<Object> values(int row, long amount) {
    List<Object> values = new ArrayList<>(key(row));
    values.add(amount);
    return values;
  }

  String createSql() {
    String key =
        composite
            ? "region VARCHAR(8) NOT NULL, slot DECIMAL(19) NOT NULL"
            : "id DECIMAL(19) NOT NULL";
    return "CREATE TABLE %s (%s, amount DECIMAL(19) NOT NULL, PRIMARY KEY (%s))"
        .formatted(this, key, String.join(", ", keyColumns()));
  }

  String insertSql() {
    return "INSERT INTO %s (%s, amount) VALUES (%s?)"
        .formatted(this, String.join(", ", keyColumns()), "?, ".repeat(keyColumns().size()));
  }

  String lockSql() {
    return "SELECT amount FROM " + this + whereKeys(1) + " FOR UPDATE";
  }

  String addAmountSql(int rows) {
    return "UPDATE " + this + " SET amount = amount + ?" + whereKeys(rows);
  }

  String changeKeySql() {
    return "UPDATE " + this + " SET " + keyTerms(", ") + whereKeys(1);
  }

  String deleteSql(int rows) {
    return "DELETE FROM " + this + whereKeys(rows);
  }

  private String whereKeys(int rows) {
    return " WHERE "
        + String.join(" OR ", Collections.nCopies(rows, "(" + keyTerms(" AND ") + ")"));
  }

  private String keyTerms(String separator) {
    return keyColumns().stream().map(column -> column + " = ?").collect(joining(separator));
  }
}
