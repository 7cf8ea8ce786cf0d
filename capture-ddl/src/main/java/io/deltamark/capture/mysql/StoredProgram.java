package io.deltamark.capture.mysql;

import static java.util.Objects.requireNonNull;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.core.mysql.TriggerFingerprint;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A trigger or a procedure of one capture.
 *
 * @param checksum as the server will work it out from its catalog
 */
record StoredProgram(CaptureObject object, Sql create, long checksum) {

  /**
   * A procedure. It runs with the rights of the trigger that calls it, so a user who may execute it
   * still cannot write the log.
   */
  static StoredProgram procedure(InstallContext context, String name, Sql parameters, Sql body) {
    long checksum = TriggerFingerprint.ofProcedure(name, body.text());
    return new StoredProgram(
        new CaptureObject(CaptureObject.Kind.ROUTINE, null, name),
        Sql.of(
            "CREATE PROCEDURE %s(%s)\nMODIFIES SQL DATA SQL SECURITY INVOKER COMMENT '%s'\n%s",
            context.ownObject(name), parameters, Sql.number(checksum), body),
        checksum);
  }

  static StoredProgram trigger(
      InstallContext context, String name, String event, TableName table, Sql body) {
    MysqlTemplates templates = new MysqlTemplates(context);
    // MariaDB dumps the statement as it was written. If it named the database, the dump could not
    // be
    // loaded under another name.
    boolean unqualified =
        MysqlDialect.isMariadb(context.dialect()) && table.schema().equals(context.home());
    Function<String, Sql> quote =
        object ->
            unqualified
                ? templates.identifier(object)
                : templates.table(new TableName(table.schema(), object));
    String pattern = "CREATE TRIGGER %s " + event + " ON %s FOR EACH ROW\n%s";
    Sql create = Sql.of(pattern, quote.apply(name), quote.apply(table.name()), body);
    return new StoredProgram(
        new CaptureObject(CaptureObject.Kind.TRIGGER, table, name),
        unqualified ? templates.runInHome(create) : create,
        TriggerFingerprint.ofTrigger(name, table.name(), event, body.text()));
  }

  /** Drops the triggers among these objects, and then the procedures that they call. */
  static List<Sql> drop(InstallContext context, Collection<CaptureObject> objects) {
    Set<Sql> triggers = new LinkedHashSet<>();
    Set<Sql> procedures = new LinkedHashSet<>();
    for (CaptureObject object : objects) {
      if (object.kind() == CaptureObject.Kind.TRIGGER) {
        TableName name = new TableName(requireNonNull(object.table()).schema(), object.name());
        triggers.add(Sql.of("DROP TRIGGER IF EXISTS %s", context.table(name)));
      } else if (object.kind() == CaptureObject.Kind.ROUTINE) {
        procedures.add(new MysqlTemplates(context).dropProcedure(object.name()));
      }
    }
    return Stream.concat(triggers.stream(), procedures.stream()).toList();
  }
}
