package io.deltamark.extract.oracle;

import io.deltamark.core.Column;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.oracle.OracleDialect;
import io.deltamark.extract.internal.cursor.JdbcRowCursor;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.cursor.RowReader;
import java.util.List;

/** Reads rows through a result set that fetches many at a time. */
public final class OracleRowReader implements RowReader {
  @Override
  public boolean serves(Dialect dialect) {
    return dialect.id().equals(OracleDialect.ID);
  }

  @Override
  public Sql selectExpression(Column column, Sql reference) {
    return OracleValues.selectExpression(column, reference);
  }

  @Override
  public RowCursor read(Session session, Sql query, List<Column> columns) {
    return new JdbcRowCursor(
        session, query, columns, OracleValues::reader, OracleValues.fetchSize(columns));
  }
}
