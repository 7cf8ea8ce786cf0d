package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;

/** The statements that let one user pull or purge, and that take those rights back. */
final class PostgresqlGrants {
  private final InstallContext context;
  private final PostgresqlTemplates templates;
  private final String user;

  PostgresqlGrants(InstallContext context, String user) {
    PostgresqlTemplates named =
        new PostgresqlTemplates(context)
            .withIdentifier("reader", user)
            .withLiteral("reader_name", user);
    this.context = context;
    this.templates = named.with("revoke_floor", named.sql("revoke-floor"));
    this.user = user;
  }

  ChangeSet grantPull(TableToCapture toCapture) {
    TableName table = toCapture.tableName();
    PostgresqlTemplates named =
        templates
            .forCapture(toCapture)
            .withIdentifier("schema", context.inChangelog(table.schema()));
    return toCapture.grantPullChangeSet(user, table, named.ddl("grant"), named.ddl("revoke"));
  }

  ChangeSet grantPurge(TableToCapture toCapture) {
    PostgresqlTemplates named = templates.forCapture(toCapture);
    return toCapture.grantPurgeChangeSet(
        user, toCapture.tableName(), named.ddl("grant-purge"), named.ddl("revoke-purge"));
  }

  /**
   * Takes back the right to purge the shared tables. Dropping a key log takes its own grants along.
   */
  Ddl revokePurgeAfterRemoval() {
    return templates.ddl("remove-purger");
  }
}
