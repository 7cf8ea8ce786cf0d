package io.deltamark.extract.internal.cursor;

import io.deltamark.core.Column;
import io.deltamark.core.internal.DialectRole;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;

/** Reads any query in canonical values. The session must be set up as for a pull. */
public interface RowReader extends DialectRole {
  /** The select-list expression for a column. */
  Sql selectExpression(Column column, Sql reference);

  /** Streams a query that selects each column's {@link #selectExpression} and binds nothing. */
  RowCursor read(Session session, Sql query, List<Column> columns);
}
