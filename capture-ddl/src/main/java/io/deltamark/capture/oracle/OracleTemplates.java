package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.DdlTemplates;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.Map;

/** Oracle's {@code .sql} files, with the placeholders and local procedures that only they use. */
final class OracleTemplates extends DdlTemplates<OracleTemplates> {
  private static final Map<String, Sql> LOCAL_PROCEDURES =
      Map.of(
          "run",
          SqlTemplate.load(OracleTemplates.class, "run").render(),
          "object_exists",
          SqlTemplate.load(OracleTemplates.class, "object-exists").render(),
          "take_back",
          SqlTemplate.load(OracleTemplates.class, "take-back").render());

  OracleTemplates(InstallContext context) {
    super(context);
  }

  @Override
  protected OracleTemplates empty() {
    return new OracleTemplates(context);
  }

  @Override
  public Ddl ddl(String template) {
    return Ddl.of(sql(template), Ddl.Style.PLSQL);
  }

  @Override
  public SqlTemplate load(String template) {
    return super.load(template).with(LOCAL_PROCEDURES);
  }

  @Override
  public OracleTemplates forTable(TableName table) {
    return super.forTable(table)
        .withIdentifier("schema", context.inChangelog(table.schema()))
        .with("table", context.table(table))
        .withLiteral("table_text", context.table(table).text());
  }

  @Override
  public OracleTemplates forCapture(String capture, TableName table) {
    OracleTemplates named =
        super.forCapture(capture, table)
            .with("receipts", context.ownObject(ReservedNames.receipts(capture)));
    return named.with("distrust", named.sql("distrust"));
  }

  @Override
  public OracleTemplates forCapture(TableToCapture toCapture) {
    return super.forCapture(toCapture).with("tablespace", context.tablespaceClause(toCapture));
  }
}
