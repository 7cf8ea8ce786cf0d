package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ChangeSet;
import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.internal.SqlTemplate;
import java.util.List;

/** The statements that give one user the right to purge, and take it back. */
final class PurgeRights {
  private final Site site;
  private final Templates templates;
  private final String purger;
  private final Account account;

  PurgeRights(Site site, String purger) {
    this.site = site;
    this.templates = new Templates(site);
    this.purger = purger;
    this.account = Account.parse(purger);
  }

  ChangeSet grant(Subject subject) {
    TableName table = subject.table().name();
    List<Sql> grants =
        Right.toPurge(site.home(), subject.name(), subject.mode().hasTriggers()).stream()
            .map(right -> right.grantTo(account, templates))
            .toList();
    return subject.grantPurge(
        purger,
        table,
        templates.script(
            load("grant-purge", subject.name(), table)
                .with("grants", Templates.statements(grants))
                .render()),
        templates.script(revoke(subject.name(), table)));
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
