package io.deltamark.replicate.internal.diff;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.internal.TableMatcher;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.replicate.internal.Link;
import io.deltamark.replicate.internal.Names;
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
public record Relation(
    Link link,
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
  public static Relation find(
      Link link, String written, Optional<String> where, Optional<String> asOf) {
    Relation found = QUERY.matcher(written).matches() ? query(link, written) : named(link, written);
    List<Column> columns =
        found.columns.stream().filter(column -> !OwnNames.isOwnColumn(column.name())).toList();
    if (Set.copyOf(Names.of(columns)).size() < columns.size()) {
      throw new RefusedException(
          found.label, "two of its columns have one name", "Give each a name of its own");
    }
    Relation relation =
        new Relation(
            link,
            found.label,
            asOf.map(time -> link.reads().asOf(found.from, found.table.isPresent(), time))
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

  private static Relation query(Link link, String written) {
    Sql from = Sql.of("(%s\n)", Sql.of(written.strip().replaceFirst(";\\z", "")));
    return new Relation(
        link,
        "the query",
        from,
        Sql.EMPTY,
        describe(link, "the query", Sql.of("SELECT * FROM %s t WHERE 1 = 0", from)),
        List.of(),
        Optional.empty());
  }

  private static Relation named(Link link, String written) {
    TablePattern pattern = TablePattern.parseName(written);
    TablePattern.Part schema = pattern.schema();
    for (String candidate :
        schema == null
            ? link.session().dictionary().searchPath()
            : List.of(schema.stored(link.dialect()))) {
      TableName name = new TableName(candidate, pattern.name().stored(link.dialect()));
      Sql from = link.dialect().table(name);
      Optional<Table> table = link.describe(name);
      if (table.isPresent()) {
        return new Relation(
            link,
            name.toString(),
            link.session().dictionary().outside(name).ownRows(link.dialect(), name),
            Sql.EMPTY,
            table.get().columns(),
            table.get().key(),
            Optional.of(name));
      }
      try {
        return new Relation(
            link,
            name.toString(),
            from,
            Sql.EMPTY,
            columnsOf(link, Sql.of("SELECT * FROM %s t WHERE 1 = 0", from)),
            List.of(),
            Optional.empty());
      } catch (FailureException e) {
        if (link.session().trouble(e) != Dialect.Trouble.MISSING_OBJECT) {
          throw e;
        }
      }
    }
    TableMatcher.ofDatabase(link.session()).single(written);
    throw new RefusedException(pattern, "this user may not read it", "Grant SELECT on it");
  }

  private static List<Column> describe(Link link, String label, Sql query) {
    // A query may hold more than one statement, and none may write.
    link.reads().begin(Optional.empty());
    try {
      return columnsOf(link, query);
    } catch (FailureException e) {
      boolean passes = e.isRetryable() && link.session().trouble(e) != Dialect.Trouble.UNAVAILABLE;
      throw passes ? e : new RefusedException(label, e.problem(), "Correct the SQL", e);
    } finally {
      link.reads().close();
    }
  }

  private static List<Column> columnsOf(Link link, Sql query) {
    return link.session()
        .call(
            () -> {
              try (Statement statement = link.session().connection().createStatement()) {
                statement.setEscapeProcessing(false);
                try (ResultSet none = statement.executeQuery(query.text())) {
                  List<Column> columns = new ArrayList<>();
                  ResultSetMetaData result = none.getMetaData();
                  for (int i = 1; i <= result.getColumnCount(); i++) {
                    columns.add(link.reads().describe(result, i));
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
    return Sql.join(", ", chosen, column -> link.rows().value(column, reference(column)));
  }

  /** A query for these columns under the names c0, c1 and so on. */
  public Sql numbered(List<Column> chosen, Sql condition) {
    return select(
        Sql.join(", ", chosen.size(), i -> Sql.of("%s AS c" + i, reference(chosen.get(i)))),
        condition);
  }

  /** Whether the dictionary says that these columns identify a row. */
  boolean isKeyedBy(List<Column> key) {
    return !uniqueKey.isEmpty() && Names.of(key).containsAll(uniqueKey);
  }
}
