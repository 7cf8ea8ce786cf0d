package io.deltamark.core.oracle;

import static java.util.stream.Collectors.toSet;

import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.ListSlices;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code ALL_} views, which need no privilege, with a few queries for many tables. */
public final class OracleDictionary implements Dictionary {
  /** An IN list stops at 1,000 items. */
  private static final int NAMES_PER_QUERY = 500;

  private final Session session;

  public OracleDictionary(Session session) {
    this.session = session;
  }

  /**
   * Runs a query with {@code owner} and {@code names} placeholders until it has covered these
   * objects.
   */
  public static void forEachRow(
      Session session,
      SqlTemplate query,
      Collection<TableName> objects,
      Session.RowVisitor visitor) {
    Map<String, List<String>> bySchema = new TreeMap<>();
    new TreeSet<>(objects)
        .forEach(o -> bySchema.computeIfAbsent(o.schema(), s -> new ArrayList<>()).add(o.name()));
    bySchema.forEach(
        (schema, names) -> {
          for (List<String> some : ListSlices.of(names, NAMES_PER_QUERY)) {
            session.forEach(
                query
                    .with("owner", Sql.bind(schema))
                    .with("names", Sql.join(", ", some, Sql::bind))
                    .render(),
                visitor);
          }
        });
  }

  /** The table that a row's {@code owner} and {@code table_name} name. */
  public static TableName tableOf(ResultSet row) throws SQLException {
    return new TableName(row.getString("owner"), row.getString("table_name"));
  }

  static SqlTemplate template(String name) {
    return SqlTemplate.load(OracleDictionary.class, name);
  }

  @Override
  public Instant serverTime() {
    return session.one(
        Sql.of("SELECT SYS_EXTRACT_UTC(SYSTIMESTAMP) FROM dual"),
        row -> row.getObject(1, LocalDateTime.class).toInstant(ZoneOffset.UTC));
  }

  @Override
  public List<String> searchPath() {
    return session.list(
        Sql.of("SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual"),
        row -> row.getString(1));
  }

  @Override
  public Map<TableName, String> nonTableRelations() {
    Map<TableName, String> kinds = new TreeMap<>();
    session.forEach(
        template("other-relations").render(),
        row -> kinds.put(tableOf(row), row.getString("kind")));
    return kinds;
  }

  @Override
  public String currentUser() {
    return TablePattern.formatIdentifier(
        session.one(Sql.of("SELECT USER FROM dual"), row -> row.getString(1)), session.dialect());
  }

  @Override
  public List<ListedTable> tables() {
    return session.list(
        template("tables").render(),
        row -> new ListedTable(tableOf(row), row.getInt("derived") == 1));
  }

  @Override
  public Map<TableName, Table> describe(Collection<TableName> tables) {
    Map<TableName, Map<String, List<String>>> uniqueKeys = new HashMap<>();
    forEachRow(
        session,
        template("keys"),
        tables,
        row ->
            uniqueKeys
                .computeIfAbsent(tableOf(row), t -> new HashMap<>())
                .computeIfAbsent(row.getString("key_name"), k -> new ArrayList<>())
                .add(row.getString("column_name")));
    Map<TableName, List<Column>> columns = new HashMap<>();
    forEachRow(
        session,
        template("columns"),
        tables,
        row -> {
          TableName table = tableOf(row);
          List<String> primary = primaryKey(uniqueKeys.getOrDefault(table, Map.of()));
          columns.computeIfAbsent(table, t -> new ArrayList<>()).add(column(row, primary));
        });
    Map<TableName, Table> described = new TreeMap<>();
    columns.forEach(
        (table, all) ->
            described.put(
                table, new Table(table, all, key(all, uniqueKeys.getOrDefault(table, Map.of())))));
    return described;
  }

  // The columns of a deferrable primary key show as nullable.
  private static Column column(ResultSet row, List<String> primaryKey) throws SQLException {
    String name = row.getString("column_name");
    String declared = OracleTypes.declared(row);
    boolean nullable = row.getString("nullable").equals("Y") && !primaryKey.contains(name);
    return new Column(name, OracleTypes.logical(declared), declared, nullable, "");
  }

  private static List<String> primaryKey(Map<String, List<String>> uniqueKeys) {
    return uniqueKeys.getOrDefault("P", List.of());
  }

  private static List<String> key(List<Column> columns, Map<String, List<String>> uniqueKeys) {
    if (!primaryKey(uniqueKeys).isEmpty()) {
      return primaryKey(uniqueKeys);
    }
    Set<String> notNull =
        columns.stream().filter(c -> !c.nullable()).map(Column::name).collect(toSet());
    return uniqueKeys.values().stream()
        .filter(notNull::containsAll)
        .min(Comparator.<List<String>>comparingInt(List::size).thenComparing(List::toString))
        .orElse(List.of());
  }

  @Override
  public List<ForeignKey> foreignKeys(Collection<TableName> children) {
    Map<List<String>, ForeignKey> keys = new LinkedHashMap<>();
    forEachRow(
        session,
        template("foreign-keys"),
        children,
        row -> {
          ForeignKey oneColumn =
              new ForeignKey(
                  row.getString("constraint_name"),
                  tableOf(row),
                  List.of(row.getString("column_name")),
                  new TableName(row.getString("parent_owner"), row.getString("parent_name")),
                  List.of(row.getString("parent_column")),
                  !row.getString("delete_rule").equals("NO ACTION"));
          keys.merge(
              List.of(oneColumn.child().schema(), oneColumn.name()),
              oneColumn,
              OracleDictionary::joined);
        });
    return List.copyOf(keys.values());
  }

  private static ForeignKey joined(ForeignKey first, ForeignKey next) {
    return new ForeignKey(
        first.name(),
        first.child(),
        Stream.concat(first.columns().stream(), next.columns().stream()).toList(),
        first.parent(),
        Stream.concat(first.parentColumns().stream(), next.parentColumns().stream()).toList(),
        first.cascades());
  }

  @Override
  public boolean exists(TableName table) {
    return !existing(session, List.of(table)).isEmpty();
  }

  static Set<TableName> existing(Session session, Collection<TableName> tables) {
    Set<TableName> found = new HashSet<>();
    forEachRow(session, template("existing"), tables, row -> found.add(tableOf(row)));
    return found;
  }

  @Override
  public String findHomeSchema(@Nullable String tableSchema) {
    if (tableSchema != null) {
      return tableSchema;
    }
    List<String> granted =
        session.list(template("granted-homes").render(), row -> row.getString("owner"));
    if (granted.size() > 1) {
      throw new RefusedException(
          String.join(", ", granted),
          "each of these schemas has captures of its own",
          "Name the tables with their schema");
    }
    return (granted.isEmpty() ? searchPath() : granted).get(0);
  }

  @Override
  public Map<String, String> findTriggerProblems(Collection<Capture> captures) {
    return new OracleTriggerHealthCheck(session, captures).byCapture();
  }
}
