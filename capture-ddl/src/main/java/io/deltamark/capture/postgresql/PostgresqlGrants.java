package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.internal.sql.Sql;
import java.util.HashMap;
import java.util.Map;

/** The statements that give one user the right to purge, and take it back. */
final class PostgresqlGrants {
  private final PostgresqlTemplates templates;
  private final String purger;
  private final Map<String, Sql> values = new HashMap<>();

  PostgresqlGrants(InstallContext site, String purger) {
    this.templates = new PostgresqlTemplates(site);
    this.purger = purger;
    values.put("reader", site.dialect().identifier(purger));
    values.put("reader_name", site.dialect().literal(purger));
    values.put("revoke_floor", templates.load("revoke-floor").with(values).render());
  }

  ChangeSet grant(TableToCapture subject) {
    return subject.grantPurge(
        purger,
        subject.table().name(),
        Ddl.of(templates.load("grant-purge", subject).with(values).render()),
        Ddl.of(templates.load("revoke-purge", subject).with(values).render()));
  }

  /** For after a capture's removal, which takes the rights on its key log with it. */
  Ddl afterRemoval() {
    return Ddl.of(templates.load("remove-purger").with(values).render());
  }
}
