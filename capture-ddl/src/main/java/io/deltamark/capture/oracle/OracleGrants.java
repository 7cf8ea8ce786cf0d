package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.ReaderPrivileges;
import io.deltamark.capture.internal.ddl.ReaderPrivileges.OnTable;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one user needs to pull and to purge one table, and the statements that grant and revoke it.
 */
final class OracleGrants {
  private final Dialect dialect;
  private final TableName table;
  private final String user;
  private final OracleTemplates templates;
  private final ReaderPrivileges pull;
  private final ReaderPrivileges purge;

  OracleGrants(InstallContext context, TableName table, List<CaptureObject> logs, String user) {
    List<String> logNames = logs.stream().map(CaptureObject::name).toList();
    this.dialect = context.dialect();
    this.table = context.inChangelog(table);
    this.user = user;
    this.templates = new OracleTemplates(context).withLiteral("reader_name", user);
    this.pull = ReaderPrivileges.toPull(context, logNames);
    this.purge = ReaderPrivileges.toPurge(context, logNames);
  }

  /**
   * DEBUG lists the table's triggers in ALL_OBJECTS, whose times show that one was disabled for a
   * while.
   */
  OnTable toSeeTriggers() {
    return new OnTable(table, "DEBUG");
  }

  /** The privileges without which a pull fails. */
  List<OnTable> toPull() {
    return Stream.concat(Stream.of(new OnTable(table, "SELECT")), pull.all().stream()).toList();
  }

  /** What a purge needs besides. */
  List<OnTable> toPurge() {
    return purge.all();
  }

  Sql grant(OnTable on) {
    return Sql.of(
        "GRANT " + on.privileges() + " ON %s TO %s",
        dialect.table(on.table()),
        dialect.identifier(user));
  }

  ChangeSet grantPull(TableToCapture toCapture) {
    OracleTemplates named =
        templates
            .forCapture(toCapture)
            .withLiteral("registered_name", table.name())
            .with("only_reader", Sql.of(" AND g.reader = %s", dialect.literal(user)));
    List<OnTable> privileges = new ArrayList<>(toPull());
    if (toCapture.mode().hasTriggers()) {
      privileges.add(1, toSeeTriggers());
    }
    Ddl revoke =
        named
            .with("take_back_given", named.sql("take-back-given"))
            .with("revoke_logs", unlessOwner(pull.onLogs(), on -> revoke("ALL", on)))
            .with("revoke_shared", unlessOwner(pull.onSharedTables(), on -> revoke("ALL", on)))
            .ddl("revoke");
    return toCapture.grantPullChangeSet(
        user, table, named.with("grants", grants(privileges)).ddl("grant"), revoke);
  }

  ChangeSet grantPurge(TableToCapture toCapture) {
    OracleTemplates named = purgeTemplates().forCapture(toCapture);
    Sql leaveTable =
        named.with("revoke_logs", revokes(purge.onLogs())).sql("revoke-purge-of-table");
    return toCapture.grantPurgeChangeSet(
        user,
        table,
        named.with("grants", grants(toPurge())).ddl("grant-purge"),
        named.with("leave_table", leaveTable).ddl("revoke-purge"));
  }

  /** Takes back the right to purge the shared tables. Dropping a log takes its own grants along. */
  Ddl revokePurgeAfterRemoval() {
    return purgeTemplates().with("leave_table", Sql.EMPTY).ddl("revoke-purge");
  }

  private OracleTemplates purgeTemplates() {
    return templates
        .with("purge_column", templates.sql("purge-column"))
        .with("revoke_shared", revokes(purge.onSharedTables()));
  }

  private Sql grants(List<OnTable> privileges) {
    return unlessOwner(privileges, on -> Sql.of("EXECUTE IMMEDIATE q'[%s]';", grant(on)));
  }

  private Sql revokes(List<OnTable> privileges) {
    // REVOKE takes no list of columns.
    return unlessOwner(privileges, on -> revoke(on.privileges().replaceFirst(" .*", ""), on));
  }

  private Sql revoke(String privilege, OnTable on) {
    return Sql.of(
        "take_back(q'[REVOKE " + privilege + " ON %s FROM %s]');",
        dialect.table(on.table()),
        dialect.identifier(user));
  }

  // Oracle refuses to grant an owner rights on its own table. The block compares the two names when
  // it runs, because either may be a Liquibase property.
  private Sql unlessOwner(List<OnTable> privileges, Function<OnTable, Sql> statement) {
    Map<String, List<Sql>> byOwner = new LinkedHashMap<>();
    for (OnTable on : privileges) {
      byOwner
          .computeIfAbsent(on.table().schema(), owner -> new ArrayList<>())
          .add(statement.apply(on));
    }
    List<Sql> blocks = new ArrayList<>();
    byOwner.forEach(
        (owner, statements) -> {
          Sql differ = Sql.of("%s <> %s", dialect.literal(user), dialect.literal(owner));
          blocks.add(Sql.of("IF %s THEN\n  %s\nEND IF;", differ, Sql.join("\n  ", statements)));
        });
    return blocks.isEmpty() ? Sql.of("NULL;") : Sql.join("\n", blocks);
  }
}
