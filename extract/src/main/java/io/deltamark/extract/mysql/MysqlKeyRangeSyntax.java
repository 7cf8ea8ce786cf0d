package io.deltamark.extract.mysql;

import io.deltamark.core.Column;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.internal.source.KeyRangeSyntax;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Ranges of a key on MariaDB and MySQL, for a session in UTC. */
final class MysqlKeyRangeSyntax implements KeyRangeSyntax {
  private final Dialect dialect;

  MysqlKeyRangeSyntax(Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  public Sql compare(Column column, Sql reference, String operator, String value) {
    return Sql.of("%s " + operator + " %s", reference, constant(column, value));
  }

  private Sql constant(Column column, String value) {
    return switch (column.type().kind()) {
      case BOOLEAN -> Sql.number(Boolean.parseBoolean(value) ? 1 : 0);
      // Quoted, a long number would be compared as a double.
      case INTEGER, DECIMAL -> Sql.of(new BigDecimal(value).toPlainString());
      case FLOAT -> {
        double exact =
            column.type().precision() == Float.SIZE
                ? Float.parseFloat(value)
                : Double.parseDouble(value);
        yield Sql.of(String.format(Locale.ROOT, "%.17e", exact));
      }
      case BINARY ->
          Sql.of("X'" + HexFormat.of().formatHex(Base64.getDecoder().decode(value)) + "'");
      case TIMESTAMP, TIMESTAMP_TZ -> dialect.literal(value.replace('T', ' ').replace("Z", ""));
      default -> dialect.literal(value);
    };
  }

  @Override
  public Sql limitClause(long skipped, long kept) {
    return Sql.of("LIMIT %s OFFSET %s", Sql.number(kept), Sql.number(skipped));
  }
}
