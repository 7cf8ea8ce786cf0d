package io.deltamark.capture.mysql;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.InstallerCatalog;
import java.util.ArrayList;
import java.util.List;

/**
 * Privileges on the server, a database, a table or a procedure.
 *
 * @param schema empty for the server
 * @param object empty for a whole database
 */
record MysqlPrivileges(List<String> privileges, String schema, String object) {
  static MysqlPrivileges on(TableName object, String privileges) {
    return new MysqlPrivileges(List.of(privileges.split(", ")), object.schema(), object.name());
  }

  static MysqlPrivileges onSchema(String schema, String privileges) {
    return on(new TableName(schema, ""), privileges);
  }

  static MysqlPrivileges onServer(String privileges) {
    return onSchema("", privileges);
  }

  /** What a pull of one capture needs. */
  static List<MysqlPrivileges> toPull(
      String home, String capture, TableName table, boolean hasKeyLog) {
    List<MysqlPrivileges> rights = new ArrayList<>(List.of(on(table, "SELECT")));
    if (hasKeyLog) {
      rights.add(on(new TableName(home, ReservedNames.keyLog(capture)), "SELECT, UPDATE (batch)"));
    }
    rights.add(on(new TableName(home, ReservedNames.REGISTRY), "SELECT"));
    rights.add(on(new TableName(home, ReservedNames.GRANTS), "SELECT"));
    rights.add(on(new TableName(home, ReservedNames.COUNTER), "SELECT, UPDATE"));
    rights.add(on(new TableName(home, ReservedNames.BATCHES), "SELECT, INSERT"));
    rights.add(on(new TableName(home, ReservedNames.CONSUMERS), "SELECT, INSERT, UPDATE, DELETE"));
    rights.add(on(new TableName(home, InstallerCatalog.PROCEDURE), "EXECUTE"));
    return rights;
  }

  /** What a purge needs beyond that: to delete keys and old tokens, and to raise the floor. */
  static List<MysqlPrivileges> toPurge(String home, String capture, boolean hasKeyLog) {
    List<MysqlPrivileges> rights = new ArrayList<>();
    if (hasKeyLog) {
      rights.add(on(new TableName(home, ReservedNames.keyLog(capture)), "DELETE"));
    }
    rights.add(on(new TableName(home, ReservedNames.REGISTRY), "UPDATE (purge_floor)"));
    rights.add(on(new TableName(home, ReservedNames.BATCHES), "DELETE"));
    return rights;
  }

  Sql grantTo(MysqlAccount account, MysqlTemplates templates) {
    return Sql.of(
        "GRANT "
            + String.join(", ", privileges)
            + " ON "
            + (object.equals(InstallerCatalog.PROCEDURE) ? "PROCEDURE " : "")
            + "%s.%s TO %s",
        schema.isEmpty() ? Sql.of("*") : templates.schema(schema),
        object.isEmpty() ? Sql.of("*") : templates.identifier(object),
        account.sql(templates));
  }
}
