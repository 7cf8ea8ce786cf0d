package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.HashMap;
import java.util.Map;

/** This package's SQL, with the names and local routines that most of it needs filled in. */
final class OracleTemplates {
  private final InstallContext site;
  private final Map<String, Sql> names;

  OracleTemplates(InstallContext site) {
    this(
        site,
        Map.of(
            "home", site.dialect().identifier(site.inChangelog(site.home())),
            "home_name", site.dialect().literal(site.inChangelog(site.home())),
            "run", SqlTemplate.load(OracleTemplates.class, "run").render(),
            "object_exists", SqlTemplate.load(OracleTemplates.class, "object-exists").render(),
            "take_back", SqlTemplate.load(OracleTemplates.class, "take-back").render()));
  }

  private OracleTemplates(InstallContext site, Map<String, Sql> names) {
    this.site = site;
    this.names = names;
  }

  /** These templates with one table's names too. */
  OracleTemplates of(TableName real) {
    Dialect dialect = site.dialect();
    TableName table = site.inChangelog(real);
    return with(
        Map.of(
            "schema", dialect.identifier(table.schema()),
            "schema_name", dialect.literal(table.schema()),
            "table", dialect.table(table),
            "table_name", dialect.literal(table.name()),
            "table_text", dialect.literal(dialect.table(table).text())));
  }

  /** These templates with one capture's names too. */
  OracleTemplates of(String capture, TableName table) {
    OracleTemplates named =
        of(table)
            .with(
                Map.of(
                    "capture", site.dialect().literal(capture),
                    "key_log", site.ownObject(ReservedNames.keyLog(capture)),
                    "receipts", site.ownObject(ReservedNames.receipts(capture))));
    return named.with(Map.of("distrust", named.sql("distrust")));
  }

  OracleTemplates of(TableToCapture subject) {
    return of(subject.captureName(), subject.table().name())
        .with(Map.of("tablespace", site.tablespaceClause(subject)));
  }

  OracleTemplates with(Map<String, Sql> more) {
    Map<String, Sql> all = new HashMap<>(names);
    all.putAll(more);
    return new OracleTemplates(site, all);
  }

  SqlTemplate load(String name) {
    return SqlTemplate.load(OracleTemplates.class, name).with(names);
  }

  Sql sql(String name) {
    return load(name).render();
  }

  static Ddl block(SqlTemplate template) {
    return Ddl.of(template.render(), Ddl.Style.PLSQL);
  }
}
