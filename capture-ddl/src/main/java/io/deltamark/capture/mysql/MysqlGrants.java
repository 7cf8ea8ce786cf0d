package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.List;

/** The statements that give one user the right to purge, and take it back. */
final class MysqlGrants {
  private final InstallContext site;
  private final MysqlTemplates templates;
  private final String purger;
  private final MysqlAccount account;

  MysqlGrants(InstallContext site, String purger) {
    this.site = site;
    this.templates = new MysqlTemplates(site);
    this.purger = purger;
    this.account = MysqlAccount.parse(purger);
  }

  ChangeSet grant(TableToCapture subject) {
    TableName table = subject.table().name();
    List<Sql> grants =
        MysqlPrivileges.toPurge(site.home(), subject.captureName(), subject.mode().hasTriggers())
            .stream()
            .map(right -> right.grantTo(account, templates))
            .toList();
    return subject.grantPurge(
        purger,
        table,
        templates.script(
            load("grant-purge", subject.captureName(), table)
                .with("grants", MysqlTemplates.statements(grants))
                .render()),
        templates.script(revoke(subject.captureName(), table)));
  }

  /** A grant outlives its table here, so a capture's removal needs this too. */
  Sql revoke(String capture, TableName table) {
    return load("revoke-purge", capture, table)
        .with("from_account", templates.argument(" FROM " + account.sql(templates).text()))
        .render();
  }

  private SqlTemplate load(String name, String capture, TableName table) {
    return templates
        .load(name, capture, table)
        .with("purge_column", templates.load("purge-column").render())
        .with("reader", site.dialect().literal(purger));
  }
}
