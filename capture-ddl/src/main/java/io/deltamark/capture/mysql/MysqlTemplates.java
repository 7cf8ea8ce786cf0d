package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.mysql.InnodbTables;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.core.mysql.TriggerFingerprint;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** This package's SQL, with the names that most of it needs filled in. */
final class MysqlTemplates {
  private static final String BYTEWISE = "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";

  private static final Pattern RUNS = Pattern.compile("[ -~&&[^\\\\$]]+|[^ -~]+|[\\\\$]");

  private final InstallContext site;
  private final Dialect dialect;

  MysqlTemplates(InstallContext site) {
    this.site = site;
    this.dialect = site.dialect();
  }

  SqlTemplate load(String name) {
    boolean mariadb = MysqlDialect.isMariadb(dialect);
    return SqlTemplate.load(MysqlTemplates.class, name)
        .with("home", schema(site.home()))
        .with("home_name", dialect.literal(site.inChangelog(site.home())))
        .with("name", Sql.of("VARCHAR(64) " + BYTEWISE))
        .with("text", Sql.of("MEDIUMTEXT " + BYTEWISE))
        .with("table_options", Sql.of("ENGINE = InnoDB ROW_FORMAT = DYNAMIC " + BYTEWISE))
        .with("innodb_tables", InnodbTables.view(dialect))
        .with(
            "sql_mode",
            Sql.of(
                "'ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION"
                    + (mariadb ? ",NO_AUTO_CREATE_USER'" : "'")))
        .with("trigger_checksum", TriggerFingerprint.triggerExpression())
        .with("procedure_checksum", TriggerFingerprint.procedureExpression());
  }

  SqlTemplate load(String name, String capture, TableName table) {
    return load(name)
        .with("capture", dialect.literal(capture))
        .with("key_log", site.ownObject(ReservedNames.keyLog(capture)))
        .with("key_log_name", dialect.literal(ReservedNames.keyLog(capture)))
        .with("pause_mark", dialect.literal(pauseMarker(capture)))
        .with("pause_procedure", site.ownObject(pauseMarker(capture)))
        .with("schema_name", dialect.literal(site.inChangelog(table.schema())))
        .with("table_name", dialect.literal(table.name()));
  }

  SqlTemplate load(String name, TableToCapture subject) {
    return load(name, subject.captureName(), subject.table().name());
  }

  /**
   * The procedure whose presence tells a precondition, which cannot read the registry, of a pause.
   */
  static String pauseMarker(String capture) {
    return capture + "_paused";
  }

  /** These statements under known session settings, which are put back afterwards. */
  Ddl script(List<Sql> statements) {
    List<Sql> all = new ArrayList<>(List.of(load("enter").render()));
    all.addAll(statements);
    all.add(load("leave").render());
    return Ddl.of(statements(all), Ddl.Style.COMPOUND);
  }

  Ddl script(Sql... statements) {
    return script(List.of(statements));
  }

  static Sql statements(List<Sql> statements) {
    return Sql.join(Ddl.COMPOUND_SEPARATOR, statements);
  }

  /** A name for a changelog, in which Liquibase would take <code>${</code> for a property. */
  Sql identifier(String name) {
    if (name.contains("${")) {
      throw new RefusedException(
          name, "Liquibase would take part of this name for a property", "Rename it");
    }
    return dialect.identifier(name);
  }

  Sql schema(String name) {
    return identifier(site.inChangelog(name));
  }

  Sql table(TableName table) {
    return Sql.of("%s.%s", schema(table.schema()), identifier(table.name()));
  }

  /**
   * An object as a trigger or procedure in a schema refers to it. With no schema in the name, a
   * copy of the database under another name never writes to the original.
   */
  Sql relativeName(String schema, TableName object) {
    return object.schema().equals(schema) ? identifier(object.name()) : table(object);
  }

  /** A call of one of the shared procedures with text arguments. */
  Sql callHelper(String helper, String... arguments) {
    return Sql.of(
        "CALL %s.%s(%s)",
        schema(site.home()),
        Sql.of("deltamark_" + helper),
        Sql.join(",\n  ", List.of(arguments), this::argument));
  }

  // Only the characters that need it are written in hexadecimal, so that properties stay in sight.
  Sql argument(String text) {
    List<String> runs = RUNS.matcher(text).results().map(MatchResult::group).toList();
    return runs.size() < 2
        ? dialect.literal(text)
        : Sql.of("CONCAT(%s)", Sql.join(", ", runs, dialect::literal));
  }

  /**
   * Runs a statement with the home as its default database. For a {@link #script}, in which a
   * backslash escapes.
   */
  Sql runInHome(Sql statement) {
    String text = statement.text().replace("\\", "\\\\").replace("'", "''");
    return Sql.of("CALL %s.deltamark_run('\n%s')", schema(site.home()), Sql.of(text));
  }
}
