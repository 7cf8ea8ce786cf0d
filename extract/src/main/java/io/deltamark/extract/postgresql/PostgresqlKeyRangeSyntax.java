package io.deltamark.extract.postgresql;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.postgresql.PostgresqlDictionary;
import io.deltamark.extract.internal.source.KeyRangeSyntax;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Ranges of a key on PostgreSQL. COPY takes no parameters, so bounds are typed literals. */
public final class PostgresqlKeyRangeSyntax implements KeyRangeSyntax {
  private final Session session;
  private final TableName table;
  private final PostgresqlTableShapes catalog;
  private final Map<String, KeyColumn> facts = new HashMap<>();

  private record KeyColumn(Sql type, String collation) {}

  PostgresqlKeyRangeSyntax(Session session, TableName table) {
    this.session = session;
    this.table = table;
    this.catalog = new PostgresqlTableShapes(session);
  }

  @Override
  public Sql compare(Column column, Sql reference, String operator, String value) {
    Sql type = facts(column).type();
    Sql constant = Sql.of("CAST(%s AS %s)", literal(column, value), type);
    if (column.type().kind() != ColumnType.Kind.OTHER) {
      return Sql.of("%s " + operator + " %s", reference, constant);
    }
    // An extension's operators are not on the path, and a domain over an enum has none.
    return Sql.of(
        "CAST(%s AS %s) OPERATOR(%s." + operator + ") %s",
        reference,
        type,
        session.dialect().identifier(catalog.equalitySchema(table, column)),
        constant);
  }

  private Sql literal(Column column, String value) {
    Dialect dialect = session.dialect();
    return switch (column.type().kind()) {
      case BINARY ->
          dialect.literal("\\x" + HexFormat.of().formatHex(Base64.getDecoder().decode(value)));
      // As text, money would be read by the rules of a locale.
      case DECIMAL -> Sql.of("%s::numeric", dialect.literal(value));
      case DATE, TIMESTAMP, TIMESTAMP_TZ -> dialect.literal(withEra(value));
      default -> dialect.literal(value);
    };
  }

  /** A canonical time as the server reads it, with no sign before the year and no year 0. */
  public static String withEra(String time) {
    if (time.endsWith("infinity")) {
      return time;
    }
    int dash = time.indexOf('-', 1);
    int year = Integer.parseInt(time, 0, dash, 10);
    return String.format(Locale.ROOT, "%04d", year > 0 ? year : 1 - year)
        + time.substring(dash).replace('T', ' ').replace("Z", "+00")
        + (year > 0 ? "" : " BC");
  }

  @Override
  public String collationRules(List<Column> columns) {
    return columns.stream().map(column -> facts(column).collation()).toList().toString();
  }

  @Override
  public void beforeBoundSearch() {
    // With no statistics the planner may sort all the rest of the table, for every chunk.
    session.execute(Sql.of("SET LOCAL enable_sort = off"));
  }

  private KeyColumn facts(Column column) {
    if (facts.isEmpty()) {
      session.forEach(
          PostgresqlSourceReader.template("key-order")
              .with("columns", PostgresqlDictionary.columnsQuery(List.of(table)))
              .with("chosen", PostgresqlDictionary.tablesQuery(List.of(table)))
              .render(),
          row ->
              facts.put(
                  row.getString("attname"),
                  new KeyColumn(
                      Sql.of(row.getString("storage_type")), row.getString("collation"))));
    }
    return requireNonNull(facts.get(column.name()));
  }

  @Override
  public Sql limitClause(long skipped, long kept) {
    return Sql.of("LIMIT %s OFFSET %s", Sql.number(kept), Sql.number(skipped));
  }
}
