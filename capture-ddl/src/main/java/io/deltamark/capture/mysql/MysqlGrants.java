package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;

/** The statements that let one user pull or purge, and that take those rights back. */
final class MysqlGrants {
  private final InstallContext context;
  private final MysqlTemplates templates;
  private final String user;
  private final MysqlAccount account;

  MysqlGrants(InstallContext context, String user) {
    this.context = context;
    this.templates = new MysqlTemplates(context).withLiteral("reader", user);
    this.user = user;
    this.account = MysqlAccount.parse(user);
  }

  ChangeSet grantPull(TableToCapture toCapture) {
    TableName table = toCapture.tableName();
    String capture = toCapture.captureName();
    Sql probe =
        Sql.of("REVOKE USAGE ON %s FROM %s", templates.table(table), account.sql(templates));
    boolean hasKeyLog = toCapture.mode().hasTriggers();
    Ddl grant =
        granting(toCapture, MysqlPrivileges.toPull(context, capture, table, hasKeyLog))
            .with("probe", templates.callHelper("run", probe.text()))
            .withLiteral("account_text", account.sql(templates).text())
            .withLiteral("grantee", account.grantee())
            .ddl("grant");
    return toCapture.grantPullChangeSet(
        user, table, grant, Ddl.of(templates.callHelper("revoke", capture, user)));
  }

  ChangeSet grantPurge(TableToCapture toCapture) {
    TableName table = toCapture.tableName();
    String capture = toCapture.captureName();
    boolean hasKeyLog = toCapture.mode().hasTriggers();
    Ddl grant =
        granting(toCapture, MysqlPrivileges.toPurge(context, capture, hasKeyLog))
            .with("purge_column", templates.sql("purge-column"))
            .ddl("grant-purge");
    return toCapture.grantPurgeChangeSet(
        user, table, grant, templates.script(revokePurge(capture, table)));
  }

  /** The server keeps a grant after its table is dropped, so removing a capture needs this too. */
  Sql revokePurge(String capture, TableName table) {
    return templates
        .forCapture(capture, table)
        .with("purge_column", templates.sql("purge-column"))
        .with("from_account", templates.argument(" FROM " + account.sql(templates).text()))
        .sql("revoke-purge");
  }

  private MysqlTemplates granting(TableToCapture toCapture, List<MysqlPrivileges> privileges) {
    List<Sql> grants = privileges.stream().map(each -> each.grantTo(account, templates)).toList();
    return templates.forCapture(toCapture).with("grants", MysqlTemplates.statements(grants));
  }
}
