package io.deltamark.replicate.internal.diff;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.selection.TableMatcher;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.value.ColumnNames;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The rows of one side, under the alias {@code t}.
 *
 * @param from a FROM item
 * @param filter a condition, or empty
 * @param uniqueKey columns that the dictionary knows to be unique and not null, or none
 * @param table empty for a view or a query
 */
public record DiffRelation(
    EngineSession link,
    String label,
    Sql from,
    Sql filter,
    List<Column> columns,
    List<String> uniqueKey,
    Optional<TableName> table) {
  private static final Pattern QUERY =
      Pattern.compile("(?is)[\\s(]*+(select|with|values)[\\s(*].*");

  /**
   * Looks a table, a view or a query up. It must come before the link's transaction, which a name
   * that is missing would end.
   */
  public static DiffRelation find(
      EngineSession link, String written, Optional<String> where, Optional<String> asOf) {
    DiffRelation found =
        QUERY.matcher(written).matches() ? query(link, written) : named(link, written);
    List<Column> columns =
        found.columns.stream()
            .filter(column -> !ReservedNames.isReservedColumn(column.name()))
            .toList();
    if (Set.copyOf(ColumnNames.of(columns)).size() < columns.size()) {
      throw new RefusedException(
          found.label, "two of its columns have one name", "Give each a name of its own");
    }
    DiffRelation relation =
        new DiffRelation(
            link,
            found.label,
            asOf.map(time -> link.reader().asOf(found.from, found.table.isPresent(), time))
                .orElse(found.from),
            where.map(condition -> Sql.of("(%s\n)", Sql.of(condition))).orElse(Sql.EMPTY),
            columns,
            found.uniqueKey,
            found.table);
    if (where.isPresent()) {
      describe(link, "--where", relation.select(Sql.of("1 AS one"), Sql.of("1 = 0")));
    }
    return relation;
  }

  private static DiffRelation query(EngineSession link, String written) {
    Sql from = Sql.of("(%s\n)", Sql.of(written.strip().replaceFirst(";\\z", "")));
    return new DiffRelation(
        link,
        "the query",
        from,
        Sql.EMPTY,
        describe(link, "the query", Sql.of("SELECT * FROM %s t WHERE 1 = 0", from)),
        List.of(),
        Optional.empty());
  }

  private static DiffRelation named(EngineSession link, String written) {
    TablePattern pattern = TablePattern.parseName(written);
    TablePattern.Part schema = pattern.schema();
    for (String candidate :
        schema == null
            ? link.session().dictionary().searchPath()
            : List.of(schema.storedName(link.dialect()))) {
      TableName name = new TableName(candidate, pattern.name().storedName(link.dialect()));
      Sql from = link.dialect().table(name);
      Optional<Table> table = link.describe(name);
      if (table.isPresent()) {
        return new DiffRelation(
            link,
            name.toString(),
            link.session().dictionary().dataOutside(name).ownRows(link.dialect(), name),
            Sql.EMPTY,
            table.get().columns(),
            table.get().key(),
            Optional.of(name));
      }
      try {
        return new DiffRelation(
            link,
            name.toString(),
            from,
            Sql.EMPTY,
            columnsOf(link, Sql.of("SELECT * FROM %s t WHERE 1 = 0", from)),
            List.of(),
            Optional.empty());
      } catch (FailureException e) {
        if (link.session().errorKind(e) != Dialect.ErrorKind.MISSING_OBJECT) {
          throw e;
        }
      }
    }
    TableMatcher.ofDatabase(link.session()).single(written);
    throw new RefusedException(pattern, "this user may not read it", "Grant SELECT on it");
  }

  private static List<Column> describe(EngineSession link, String label, Sql query) {
    // A query may hold more than one statement, and none may write.
    link.reader().begin(Optional.empty());
    try {
      return columnsOf(link, query);
    } catch (FailureException e) {
      boolean passes =
          e.isRetryable() && link.session().errorKind(e) != Dialect.ErrorKind.UNAVAILABLE;
      throw passes ? e : new RefusedException(label, e.problem(), "Correct the SQL", e);
    } finally {
      link.reader().close();
    }
  }

  private static List<Column> columnsOf(EngineSession link, Sql query) {
    return link.session()
        .call(
            () -> {
              try (Statement statement = link.session().connection().createStatement()) {
                statement.setEscapeProcessing(false);
                try (ResultSet none = statement.executeQuery(query.text())) {
                  List<Column> columns = new ArrayList<>();
                  ResultSetMetaData result = none.getMetaData();
                  for (int i = 1; i <= result.getColumnCount(); i++) {
                    columns.add(link.reader().describe(result, i));
                  }
                  return columns;
                }
              }
            });
  }

  public Sql select(Sql values, Sql condition) {
    return Sql.of("SELECT %s FROM %s t %s", values, from, Sql.where(filter, condition));
  }

  public Sql reference(Column column) {
    return link.column("t", column);
  }

  /** The select list from which a cursor reads these columns. */
  public Sql values(List<Column> chosen) {
    return Sql.join(
        ", ", chosen, column -> link.rows().selectExpression(column, reference(column)));
  }

  /** A query for these columns under the names c0, c1 and so on. */
  public Sql selectNumbered(List<Column> chosen, Sql condition) {
    return select(
        Sql.join(", ", chosen.size(), i -> Sql.of("%s AS c" + i, reference(chosen.get(i)))),
        condition);
  }

  /** Whether the dictionary says that these columns identify a row. */
  boolean isKeyedBy(List<Column> key) {
    return !uniqueKey.isEmpty() && ColumnNames.of(key).containsAll(uniqueKey);
  }
}
