package io.deltamark.core.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.session.Session;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code information_schema}, with one query for each schema. */
public final class MysqlDictionary implements Dictionary {
  private final Session session;

  public MysqlDictionary(Session session) {
    this.session = session;
  }

  /**
   * Visits the rows that a query gives for these tables. The query has the placeholders {@code
   * schema} and {@code tables} and a column {@code table_name}. MariaDB opens every table of the
   * server unless the schema is one constant; and the catalog ignores letter case, so names are
   * compared here again.
   */
  public static void forEachRow(
      Session session, Collection<TableName> tables, SqlTemplate query, TableVisitor visitor) {
    Map<String, Set<String>> bySchema = new TreeMap<>();
    tables.forEach(
        table ->
            bySchema.computeIfAbsent(table.schema(), schema -> new TreeSet<>()).add(table.name()));
    bySchema.forEach(
        (schema, names) ->
            session.forEach(
                query.with("schema", Sql.bind(schema)).with("tables", listOf(names)).render(),
                row -> {
                  String name = row.getString("table_name");
                  if (names.contains(name)) {
                    visitor.visit(new TableName(schema, name), row);
                  }
                }));
  }

  // The server folds names that differ only in case or accents into one, and then opens just that
  // table.
  private static Sql listOf(Set<String> names) {
    return Sql.of(names.size() == 1 ? "%s" : "%s, ''", Sql.join(", ", names, Sql::bind));
  }

  /** Takes in a catalog row about one table. */
  public interface TableVisitor {
    void visit(TableName table, ResultSet row) throws SQLException;
  }

  /** A time in UTC as the server prints it. */
  public static Instant parseUtc(String time) {
    return LocalDateTime.parse(time.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
  }

  static SqlTemplate template(String name) {
    return SqlTemplate.load(MysqlDictionary.class, name);
  }

  @Override
  public Instant serverTime() {
    return session.one(
        Sql.of("SELECT CAST(UTC_TIMESTAMP(6) AS CHAR)"), row -> parseUtc(row.getString(1)));
  }

  @Override
  public List<String> searchPath() {
    return session.list(
        Sql.of("SELECT DATABASE() FROM DUAL WHERE DATABASE() IS NOT NULL"),
        row -> row.getString(1));
  }

  @Override
  public Map<TableName, String> nonTableRelations() {
    Map<TableName, String> kinds = new TreeMap<>();
    session.forEach(
        template("other-relations").render(),
        row -> kinds.put(new TableName(row.getString(1), row.getString(2)), row.getString("kind")));
    return kinds;
  }

  @Override
  public String currentUser() {
    return session
        .one(Sql.of("SELECT CURRENT_USER()"), row -> row.getString(1))
        .replaceFirst("@%$", "");
  }

  @Override
  public List<ListedTable> tables() {
    return session.list(
        template("tables").render(),
        row -> new ListedTable(new TableName(row.getString(1), row.getString(2)), false));
  }

  @Override
  public Map<TableName, Table> describe(Collection<TableName> tables) {
    Map<TableName, Map<String, List<String>>> unique = new HashMap<>();
    forEachRow(
        session,
        tables,
        template("keys"),
        (table, row) ->
            unique
                .computeIfAbsent(table, t -> new LinkedHashMap<>())
                .computeIfAbsent(row.getString("index_name"), index -> new ArrayList<>())
                .add(requireNonNullElse(row.getString("column_name"), "")));
    Map<TableName, String> rowEnds = new HashMap<>();
    Map<TableName, List<Column>> all = columns(tables, rowEnds);
    // The catalog adds a version's end to each key, but among the current rows that is constant.
    rowEnds.forEach(
        (table, end) ->
            unique.getOrDefault(table, Map.of()).values().forEach(key -> key.remove(end)));
    Map<TableName, Table> described = new TreeMap<>();
    all.forEach(
        (table, columns) ->
            described.put(
                table,
                new Table(table, columns, key(columns, unique.getOrDefault(table, Map.of())))));
    return described;
  }

  /**
   * The columns of those of these tables that exist. Also notes, for each system-versioned table
   * that has one, the column in which a version ends.
   */
  Map<TableName, List<Column>> columns(
      Collection<TableName> tables, Map<TableName, String> rowEnds) {
    Map<TableName, List<Column>> columns = new HashMap<>();
    forEachRow(
        session,
        tables,
        template("columns"),
        (table, row) -> {
          columns.computeIfAbsent(table, t -> new ArrayList<>()).add(MysqlTypes.column(row));
          if ("ROW END".equals(row.getString("generation_expression"))) {
            rowEnds.put(table, row.getString("column_name"));
          }
        });
    return columns;
  }

  /**
   * The invisible columns that a trigger with these options compares. It cannot notice a new one by
   * itself.
   */
  public List<String> comparedInvisibleColumns(TableName table, CaptureOptions options) {
    List<String> names = new ArrayList<>();
    if (options.skipsUnchanged()) {
      forEachRow(
          session,
          List.of(table),
          template("invisible-columns"),
          (name, row) -> names.add(row.getString("column_name")));
    }
    return names.stream().filter(name -> !ReservedNames.isReservedColumn(name)).toList();
  }

  // An index over an expression has a part with no column, and so never qualifies.
  private static List<String> key(List<Column> columns, Map<String, List<String>> unique) {
    Set<String> notNull =
        columns.stream().filter(c -> !c.nullable()).map(Column::name).collect(toSet());
    List<String> primary = unique.get("PRIMARY");
    if (primary != null && notNull.containsAll(primary)) {
      return primary;
    }
    return unique.values().stream()
        .filter(notNull::containsAll)
        .min(Comparator.comparingInt(List::size))
        .orElse(List.of());
  }

  @Override
  public List<ForeignKey> foreignKeys(Collection<TableName> children) {
    return foreignKeysWithCascades(children).stream().map(ForeignKeyWithCascade::key).toList();
  }

  /** A foreign key with what it does when a parent row goes or changes. */
  public record ForeignKeyWithCascade(ForeignKey key, ForeignKeyCascade cascade) {}

  /** The foreign keys that these tables hold, by table and name. */
  public List<ForeignKeyWithCascade> foreignKeysWithCascades(Collection<TableName> children) {
    Map<List<Object>, List<String>> columns = new HashMap<>();
    Map<List<Object>, List<String>> parentColumns = new HashMap<>();
    forEachRow(
        session,
        children,
        template("foreign-key-columns"),
        (table, row) -> {
          List<Object> constraint = List.of(table, row.getString("constraint_name"));
          columns
              .computeIfAbsent(constraint, c -> new ArrayList<>())
              .add(row.getString("column_name"));
          parentColumns
              .computeIfAbsent(constraint, c -> new ArrayList<>())
              .add(row.getString("referenced_column_name"));
        });
    List<ForeignKeyWithCascade> references = new ArrayList<>();
    forEachRow(
        session,
        children,
        template("foreign-keys"),
        (table, row) -> {
          ForeignKeyCascade cascade = ForeignKeyCascade.read(table.schema(), row);
          List<Object> constraint = List.of(table, cascade.name());
          references.add(
              new ForeignKeyWithCascade(
                  new ForeignKey(
                      cascade.name(),
                      table,
                      columns.getOrDefault(constraint, List.of()),
                      cascade.parent(),
                      parentColumns.getOrDefault(constraint, List.of()),
                      cascade.changesChildren()),
                  cascade));
        });
    return references;
  }

  @Override
  public boolean exists(TableName table) {
    // The server tells a user with no right on a name nothing about it.
    Sql columns = Sql.of("SHOW COLUMNS FROM %s", session.dialect().table(table));
    return session.ifAccessible(() -> Optional.of(session.list(columns, row -> true))).isPresent();
  }

  @Override
  public String findHomeSchema(@Nullable String tableSchema) {
    List<String> candidates =
        Stream.concat(Stream.ofNullable(tableSchema), searchPath().stream()).distinct().toList();
    if (candidates.isEmpty()) {
      throw new RefusedException(
          "URL", "it names no database", "Add one, as in mysql://user@host:3306/db");
    }
    return candidates.size() == 1
        ? candidates.get(0)
        : candidates.stream()
            .filter(schema -> exists(new TableName(schema, ReservedNames.REGISTRY)))
            .findFirst()
            .orElse(candidates.get(0));
  }

  @Override
  public Map<String, String> findTriggerProblems(Collection<Capture> captures) {
    return new MysqlTriggerHealthCheck(session, this)
        .of(captures.stream().filter(Capture::hasKeyLog).toList());
  }
}
