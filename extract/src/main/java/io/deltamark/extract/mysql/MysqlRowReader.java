package io.deltamark.extract.mysql;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.extract.internal.cursor.JdbcRowCursor;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.cursor.RowReader;
import java.util.List;

/** Reads rows through a streamed result set. */
public final class MysqlRowReader implements RowReader {
  private static final int ROWS_PER_FETCH = 64;

  @Override
  public boolean serves(Dialect dialect) {
    return dialect instanceof MysqlDialect;
  }

  @Override
  public Sql selectExpression(Column column, Sql reference) {
    return MysqlValues.selectExpression(column, reference);
  }

  @Override
  public RowCursor read(Session session, Sql query, List<Column> columns) {
    boolean hasLargeValues =
        columns.stream()
            .map(Column::type)
            .anyMatch(
                type ->
                    type.precision() == ColumnType.UNLIMITED
                        && MysqlValues.canBeLarge(type.kind()));
    // MySQL's own driver reads a whole result into memory for any other fetch size.
    boolean isMysqlDriver =
        session
            .call(() -> session.connection().getMetaData().getDriverName())
            .startsWith("MySQL Connector");
    int fetchSize = isMysqlDriver ? Integer.MIN_VALUE : hasLargeValues ? 1 : ROWS_PER_FETCH;
    return new JdbcRowCursor(session, query, columns, MysqlValues::reader, fetchSize);
  }
}
