package io.deltamark.extract.postgresql;

import io.deltamark.core.Column;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.postgresql.PostgresqlDialect;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.cursor.RowReader;
import java.util.List;

/** Reads rows through COPY. */
public final class PostgresqlRowReader implements RowReader {
  @Override
  public boolean serves(Dialect dialect) {
    return dialect.id().equals(PostgresqlDialect.ID);
  }

  @Override
  public Sql selectExpression(Column column, Sql reference) {
    return switch (column.type().kind()) {
      case BOOLEAN -> Sql.of("%s::text", reference);
      // Money prints with a currency sign; for numeric itself the cast costs nothing.
      case DECIMAL -> Sql.of("%s::numeric", reference);
      default -> reference;
    };
  }

  @Override
  public RowCursor read(Session session, Sql query, List<Column> columns) {
    return new CopyRowCursor(session, query, columns);
  }
}
