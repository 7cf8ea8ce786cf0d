package io.deltamark.capture.mysql;

import static java.util.Objects.requireNonNull;

import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.core.mysql.TriggerFingerprint;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A trigger or a procedure of one capture.
 *
 * @param checksum as the server will work it out from its catalog
 */
record StoredProgram(CaptureObject object, Sql create, long checksum) {
  private static final String CREATE_TRIGGER = "CREATE TRIGGER %s %s ON %s FOR EACH ROW\n%s";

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
    return new StoredProgram(
        new CaptureObject(CaptureObject.Kind.TRIGGER, table, name),
        MysqlDialect.isMariadb(context.dialect()) && table.schema().equals(context.home())
            // MariaDB dumps the statement as it was written. If it named the database, the dump
            // could not be loaded under another name.
            ? templates.runInHome(
                Sql.of(
                    CREATE_TRIGGER,
                    templates.identifier(name),
                    Sql.of(event),
                    templates.identifier(table.name()),
                    body))
            : Sql.of(
                CREATE_TRIGGER,
                templates.table(new TableName(table.schema(), name)),
                Sql.of(event),
                templates.table(table),
                body),
        TriggerFingerprint.ofTrigger(name, table.name(), event, body.text()));
  }

  /** Drops the triggers among these objects, and then the procedures that they call. */
  static List<Sql> drop(InstallContext context, Collection<CaptureObject> objects) {
    Stream<Sql> triggers =
        objects.stream()
            .filter(object -> object.kind() == CaptureObject.Kind.TRIGGER)
            .map(
                trigger ->
                    Sql.of(
                        "DROP TRIGGER IF EXISTS %s",
                        context.table(
                            new TableName(
                                requireNonNull(trigger.table()).schema(), trigger.name()))));
    Stream<Sql> procedures =
        objects.stream()
            .filter(object -> object.kind() == CaptureObject.Kind.ROUTINE)
            .map(
                procedure ->
                    Sql.of("DROP PROCEDURE IF EXISTS %s", context.ownObject(procedure.name())));
    return Stream.concat(triggers, procedures).distinct().toList();
  }
}
