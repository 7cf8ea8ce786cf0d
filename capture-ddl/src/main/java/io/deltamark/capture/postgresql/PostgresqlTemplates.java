package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.List;

/** This package's SQL, with the names that most of it needs filled in. */
final class PostgresqlTemplates {
  private final InstallContext site;
  private final Dialect dialect;

  PostgresqlTemplates(InstallContext site) {
    this.site = site;
    this.dialect = site.dialect();
  }

  SqlTemplate load(String name) {
    return SqlTemplate.load(PostgresqlTemplates.class, name)
        .with("home", dialect.identifier(site.inChangelog(site.home())))
        .with("home_name", dialect.literal(site.inChangelog(site.home())));
  }

  SqlTemplate load(String name, String capture, TableName table) {
    return load(name)
        .with("capture", dialect.literal(capture))
        .with("key_log", site.ownObject(ReservedNames.keyLog(capture)))
        .with("key_log_name", dialect.literal(site.ownObject(ReservedNames.keyLog(capture)).text()))
        .with("table", site.table(table))
        .with("table_oid", regclass(table))
        .with("schema_name", dialect.literal(site.inChangelog(table.schema())))
        .with("table_name", dialect.literal(table.name()));
  }

  SqlTemplate load(String name, TableToCapture subject) {
    return load(name, subject.captureName(), subject.table().name());
  }

  Ddl ddl(String name) {
    return Ddl.of(load(name).render());
  }

  /** An expression for a table's or index's object id, NULL if there is none. */
  Sql regclass(TableName relation) {
    // to_regclass does not read Unicode escapes, so the literal does the escaping.
    return Sql.of(
        "to_regclass(%s)",
        dialect.literal(
            TablePattern.quote(site.inChangelog(relation.schema()))
                + "."
                + TablePattern.quote(relation.name())));
  }

  Sql textArray(List<String> items) {
    return Sql.of("ARRAY[%s]::text[]", Sql.join(", ", items, dialect::literal));
  }
}
