package io.deltamark.capture.internal.install;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.InstallLock;
import io.deltamark.capture.internal.source.SourceDatabase;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.ListSlices;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;

/** Install's own Liquibase history, kept apart from a team's. */
final class LiquibaseHistory {
  private static final int IDS_PER_DELETE = 500;

  private final SourceDatabase source;
  private final Session session;
  private final TableName table;

  LiquibaseHistory(SourceDatabase source) {
    this.source = source;
    this.session = source.session();
    this.table =
        new TableName(source.registry().home(), session.dialect().foldCase(ReservedNames.HISTORY));
  }

  boolean exists() {
    return session.dictionary().exists(table);
  }

  void forget(List<String> ids) {
    if (exists()) {
      for (List<String> some : ListSlices.of(ids, IDS_PER_DELETE)) {
        session.update(
            Sql.of(
                "DELETE FROM %s WHERE id IN (%s)",
                session.dialect().table(table), Sql.join(", ", some, Sql::bind)));
      }
    }
  }

  void forgetCapture(String name) {
    if (exists()) {
      session.update(
          Sql.of(
              "DELETE FROM %s WHERE id LIKE %s",
              session.dialect().table(table), Sql.bind(name + "-%")));
    }
  }

  void update(List<ChangeSet> changeSets, InstallLock lock) {
    LiquibaseRunner.update(session, source.registry().home(), changeSets, lock.isHeld());
  }
}
