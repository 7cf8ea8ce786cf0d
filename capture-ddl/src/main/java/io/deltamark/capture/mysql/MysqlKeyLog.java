package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.MysqlTypes;
import io.deltamark.core.text.Printable;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** The table that a capture writes keys to, its procedure, and the SQL that depends on the key. */
final class MysqlKeyLog {
  /** Types whose equality is that of their bytes. */
  private static final Pattern PLAIN_TYPES =
      Pattern.compile(
          "(tiny|small|medium|big)?int|integer|decimal|numeric|float|double|date|datetime|time|year|bit|(var)?binary|uuid");

  private final InstallContext context;
  private final MysqlTemplates templates;
  private final TableToCapture toCapture;
  private final List<Column> key;

  MysqlKeyLog(InstallContext context, TableToCapture toCapture) {
    this.context = context;
    this.templates = new MysqlTemplates(context);
    this.toCapture = toCapture;
    this.key = toCapture.keyColumns();
  }

  Sql create() {
    Sql columns = typedKey(",\n", ReservedNames::keyLogColumn);
    Sql tablespace = context.tablespaceClause(toCapture);
    return templates
        .forCapture(toCapture)
        .with("tablespace", tablespace)
        .with("key_columns", columns)
        .sql("key-log");
  }

  /**
   * Triggers call this instead of inserting: with a direct insert, a write under LOCK TABLES fails
   * with error 1442 once anything has read the log.
   */
  StoredProgram procedure() {
    Sql parameters = Sql.of("is_gone TINYINT, %s", typedKey(", ", MysqlKeyLog::parameter));
    Sql body =
        templates
            .with("log", templates.identifier(toCapture.keyLogName()))
            .with("log_columns", Sql.join(", ", key.size(), ReservedNames::keyLogColumn))
            .with("values", Sql.join(", ", key.size(), MysqlKeyLog::parameter))
            .sql("log-key");
    return StoredProgram.procedure(context, procedureName(), parameters, body);
  }

  /** Statements that fail unless the log holds each key column in its own type. */
  Sql verifyKeyTypes() {
    TableName table = toCapture.tableName();
    return Sql.join(
        Ddl.COMPOUND_SEPARATOR,
        key.size(),
        i ->
            templates.callHelper(
                "verify",
                context.inChangelog(table.schema()),
                table.name(),
                key.get(i).name(),
                toCapture.keyLogName(),
                ReservedNames.keyLogColumn(i).text()));
  }

  /** Logs a key, from a trigger or procedure in this schema. */
  Sql call(String schema, boolean gone, Function<Column, Sql> logged) {
    return Sql.of(
        "CALL %s(%s, %s)",
        templates.relativeName(schema, new TableName(context.home(), procedureName())),
        Sql.number(gone ? 1 : 0),
        Sql.join(", ", key, logged));
  }

  /** A column of the row {@code OLD}, {@code NEW} or an alias. */
  Sql value(String row, Column column) {
    return Sql.of(row + ".%s", templates.identifier(column.name()));
  }

  /** A value as the log holds it; see {@link MysqlTypes#loggedType}. */
  static Sql loggedValue(Column column, Sql value) {
    return MysqlTypes.isInstant(column)
        ? Sql.of(
            "IF(UNIX_TIMESTAMP(%s) > 0, TIMESTAMP'1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP(%s) * 1000000 MICROSECOND, CAST(0 AS DATETIME))",
            value, value)
        : value;
  }

  /** Whether an update changed these columns' bytes: 'abc' to 'ABC' is a new key to a reader. */
  Sql anyChanged(List<Column> columns) {
    return Sql.join(
        " OR ",
        columns,
        column ->
            Sql.of(
                column.nullable() ? "NOT (%s <=> %s)" : "%s <> %s",
                comparable("OLD", column),
                comparable("NEW", column)));
  }

  /**
   * Whether an update left a column as it was, whatever type it is given later. Text alone would
   * round a FLOAT.
   */
  Sql unchanged(Column column) {
    Sql before = value("OLD", column);
    Sql after = value("NEW", column);
    return Sql.of(
        "%s <=> %s AND CAST(%s AS BINARY) <=> CAST(%s AS BINARY)",
        loggedValue(column, before), loggedValue(column, after), before, after);
  }

  private Sql comparable(String row, Column column) {
    if (MysqlTypes.isInstant(column)) {
      return loggedValue(column, value(row, column));
    }
    return PLAIN_TYPES.matcher(MysqlTypes.baseName(column.declaredType())).matches()
        ? value(row, column)
        : Sql.of("CAST(%s AS BINARY)", value(row, column));
  }

  /** Returns the type as SQL, or refuses one that a changelog cannot hold. */
  static Sql type(TableName table, String declared) {
    if (declared.contains("${") || declared.chars().anyMatch(Printable::isUnsafe)) {
      throw new RefusedException(
          table,
          "key type " + declared + " cannot be written in a changelog",
          "Declare another key");
    }
    return Sql.of(declared);
  }

  private Sql typedKey(String separator, IntFunction<Sql> name) {
    List<Sql> types =
        key.stream().map(c -> type(toCapture.tableName(), MysqlTypes.loggedType(c))).toList();
    return Sql.join(separator, key.size(), i -> Sql.of("%s %s", name.apply(i), types.get(i)));
  }

  private static Sql parameter(int index) {
    return Sql.of("key" + (index + 1));
  }

  private String procedureName() {
    return toCapture.captureName() + "_log";
  }
}
