package io.deltamark.capture.mysql;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.mysql.OwnersCatalog;
import java.util.ArrayList;
import java.util.List;

/**
 * Privileges on the server, a database, a table or a procedure.
 *
 * @param schema empty for the server
 * @param object empty for a whole database
 */
record Right(List<String> privileges, String schema, String object) {
  static Right on(TableName object, String privileges) {
    return new Right(List.of(privileges.split(", ")), object.schema(), object.name());
  }

  static Right onSchema(String schema, String privileges) {
    return on(new TableName(schema, ""), privileges);
  }

  static Right onServer(String privileges) {
    return onSchema("", privileges);
  }

  /** What a pull of one capture needs. */
  static List<Right> toPull(String home, String capture, TableName table, boolean hasKeyLog) {
    List<Right> rights = new ArrayList<>(List.of(on(table, "SELECT")));
    if (hasKeyLog) {
      rights.add(on(new TableName(home, OwnNames.keyLog(capture)), "SELECT, UPDATE (batch)"));
    }
    rights.add(on(new TableName(home, OwnNames.REGISTRY), "SELECT"));
    rights.add(on(new TableName(home, OwnNames.GRANTS), "SELECT"));
    rights.add(on(new TableName(home, OwnNames.COUNTER), "SELECT, UPDATE"));
    rights.add(on(new TableName(home, OwnNames.BATCHES), "SELECT, INSERT"));
    rights.add(on(new TableName(home, OwnNames.CONSUMERS), "SELECT, INSERT, UPDATE, DELETE"));
    rights.add(on(new TableName(home, OwnersCatalog.PROCEDURE), "EXECUTE"));
    return rights;
  }

  /** What a purge needs beyond that: to delete keys and old tokens, and to raise the floor. */
  static List<Right> toPurge(String home, String capture, boolean hasKeyLog) {
    List<Right> rights = new ArrayList<>();
    if (hasKeyLog) {
      rights.add(on(new TableName(home, OwnNames.keyLog(capture)), "DELETE"));
    }
    rights.add(on(new TableName(home, OwnNames.REGISTRY), "UPDATE (purge_floor)"));
    rights.add(on(new TableName(home, OwnNames.BATCHES), "DELETE"));
    return rights;
  }

  Sql grantTo(Account account, Templates templates) {
    return Sql.of(
        "GRANT "
            + String.join(", ", privileges)
            + " ON "
            + (object.equals(OwnersCatalog.PROCEDURE) ? "PROCEDURE " : "")
            + "%s.%s TO %s",
        schema.isEmpty() ? Sql.of("*") : templates.schema(schema),
        object.isEmpty() ? Sql.of("*") : templates.identifier(object),
        account.sql(templates));
  }
}
