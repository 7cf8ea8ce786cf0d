package io.deltamark.replicate.mysql;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.internal.values.StableHash;
import io.deltamark.core.mysql.MysqlDictionary;
import io.deltamark.core.mysql.MysqlTypes;
import io.deltamark.core.mysql.TableStorage;
import io.deltamark.extract.mysql.MysqlSessionSettings;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.value.RowBatch;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes to MariaDB and MySQL: INSERTs of many rows into temporary tables, then joins. InnoDB
 * checks foreign keys row by row, so they are off. LOAD DATA LOCAL is not used, since it turns a
 * value that does not fit into a warning.
 */
final class MysqlMergeWriter implements MergeWriter {
  private static final int DUPLICATE_KEY = 1062;

  private static final int INDEXED_PREFIX = 100;

  /** A server can be set to want a primary key even in a temporary table. */
  private static final String SCRATCH_KEY = "dm_row BIGINT AUTO_INCREMENT PRIMARY KEY";

  private final Session session;
  private final Dialect dialect;
  private final MysqlSessionSettings settings;
  private final MysqlBulkInserter inserts;
  private final List<Sql> scratch = new ArrayList<>();
  private @Nullable String lock;

  MysqlMergeWriter(Session session) {
    this.session = session;
    this.dialect = session.dialect();
    this.inserts = new MysqlBulkInserter(session);
    this.settings =
        MysqlSessionSettings.forExactValues(
            session,
            Map.of(
                "sql_mode",
                "'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'",
                "foreign_key_checks",
                "0",
                "explicit_defaults_for_timestamp",
                "1",
                "sql_safe_updates",
                "0"));
  }

  @Override
  public void begin() {
    session.begin();
    session.execute(Sql.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED"));
  }

  @Override
  public List<Sql> beginStatements() {
    return List.of(Sql.of("SET time_zone = '+00:00'"), Sql.of("START TRANSACTION"));
  }

  @Override
  public boolean tryLock(TableName state) {
    String name = lockName(state);
    lock =
        session.one(Sql.of("SELECT GET_LOCK(%s, 0)", Sql.bind(name)), row -> row.getBoolean(1))
            ? name
            : null;
    return lock != null;
  }

  private static String lockName(TableName state) {
    return state.name() + "_" + StableHash.hex(16, List.of(state.schema()));
  }

  @Override
  public Optional<IdleHolder> idleHolder(TableName state) {
    return session.first(
        Sql.of(
            "SELECT id, time FROM information_schema.processlist WHERE id = IS_USED_LOCK(%s) AND command = 'Sleep'",
            Sql.bind(lockName(state))),
        row -> {
          long id = row.getLong(1);
          return new IdleHolder(Duration.ofSeconds(row.getLong(2)), () -> kill(id));
        });
  }

  private void kill(long connection) {
    try {
      session.execute(Sql.of("KILL %s", Sql.number(connection)));
    } catch (FailureException e) {
      // It has just ended, or is another user's. The next try for the lock tells which.
      if (e.isRetryable()) {
        throw e;
      }
    }
  }

  @Override
  public void createSchema(String schema) {
    if (session
        .first(
            Sql.of(
                "SELECT 1 FROM information_schema.schemata WHERE schema_name = %s",
                Sql.bind(schema)),
            row -> true)
        .isEmpty()) {
      session.execute(
          Sql.of(
              "CREATE DATABASE IF NOT EXISTS %s CHARACTER SET utf8mb4",
              dialect.identifier(schema)));
    }
    // Temporary tables, and joins in a DELETE, need the connection to have a database.
    session.execute(Sql.of("USE %s", dialect.identifier(schema)));
  }

  @Override
  public Sql tableOptions() {
    return Sql.of(" ENGINE = InnoDB ROW_FORMAT = DYNAMIC");
  }

  @Override
  public Sql changeType(Column column, String type) {
    return Sql.of(
        "MODIFY %s %s" + (column.nullable() ? " NULL" : " NOT NULL"),
        dialect.identifier(column.name()),
        Sql.of(type));
  }

  @Override
  public Sql allowNull(Column column) {
    return Sql.of(
        "MODIFY %s %s NULL", dialect.identifier(column.name()), Sql.of(column.declaredType()));
  }

  @Override
  public Sql createStagingTable(String name, Sql columns, List<Column> lookedUpBy) {
    Sql index =
        lookedUpBy.isEmpty()
            ? Sql.EMPTY
            : Sql.of(
                ", INDEX (%s)",
                Sql.join(
                    ", ",
                    lookedUpBy,
                    column ->
                        Sql.of(
                            MysqlTypes.baseName(column.declaredType()).matches(".*(text|blob)")
                                ? "%s(" + INDEXED_PREFIX + ")"
                                : "%s",
                            dialect.identifier(column.name()))));
    Sql table = nextScratch();
    session.execute(
        Sql.of(
            "CREATE TEMPORARY TABLE %s ("
                + SCRATCH_KEY
                + ", %s%s) ENGINE = InnoDB ROW_FORMAT = DYNAMIC",
            table,
            columns,
            index));
    return table;
  }

  private Sql nextScratch() {
    Sql table = dialect.identifier("dm_stage_" + scratch.size());
    scratch.add(table);
    return table;
  }

  @Override
  public void dropStagingTables() {
    if (!scratch.isEmpty()) {
      session.execute(Sql.of("DROP TEMPORARY TABLE IF EXISTS %s", Sql.join(", ", scratch)));
    }
    scratch.clear();
  }

  @Override
  public void load(Sql table, RowBatch batch, List<Integer> columns, int from, int to) {
    inserts.load(table, batch, columns, from, to);
  }

  @Override
  public Constraints constraints(TableName table) {
    TableStorage storage = TableStorage.of(session, List.of(table)).get(table);
    if (storage != null && !storage.isInnodb()) {
      throw new RefusedException(
          table,
          "it uses " + storage.engine() + ", which has no transactions",
          "Make it an InnoDB table");
    }
    Constraints found = new Constraints();
    MysqlDictionary.forEachRow(
        session,
        List.of(table),
        SqlTemplate.load(MysqlMergeWriter.class, "constraints"),
        (name, row) -> found.add(row));
    return found;
  }

  @Override
  public List<TableName> referencingTables(TableName table) {
    return session.list(
        Sql.of(
            "SELECT DISTINCT constraint_schema, table_name FROM information_schema.referential_constraints WHERE unique_constraint_schema = %s AND referenced_table_name = %s",
            Sql.bind(table.schema()), Sql.bind(table.name())),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public boolean enforcesForeignKeys() {
    return false;
  }

  @Override
  public Sql delete(Sql table, Sql staged, Sql match, Sql filter) {
    return Sql.of("DELETE t FROM %s s JOIN %s t ON %s %s", staged, table, match, Sql.where(filter));
  }

  @Override
  public Sql deleteWhere(Sql table, Sql condition) {
    return Sql.of("DELETE t FROM %s t %s", table, Sql.where(condition));
  }

  @Override
  public Sql deleteOne(Sql table, Sql condition) {
    return Sql.of("DELETE FROM %s WHERE %s LIMIT 1", table, condition);
  }

  @Override
  public Sql update(Sql table, Sql staged, Sql match, Sql filter, Map<Sql, Sql> values) {
    return Sql.of(
        "UPDATE %s s JOIN %s t ON %s SET %s %s",
        staged, table, match, MergeWriter.assignments("t.", values), Sql.where(filter));
  }

  @Override
  public List<Step> reinsert(
      Sql table, Sql ownRows, Sql staged, Sql condition, Map<Sql, Sql> values) {
    Sql moved = nextScratch();
    Sql columns = Sql.join(", ", values.keySet());
    Sql named =
        Sql.join(
            ", ", values.entrySet(), value -> Sql.of("%s AS %s", value.getValue(), value.getKey()));
    return List.of(
        new Step(
            Effect.NONE,
            Sql.of(
                "CREATE TEMPORARY TABLE %s ("
                    + SCRATCH_KEY
                    + ") SELECT %s FROM %s s JOIN %s t ON %s",
                moved,
                named,
                staged,
                table,
                condition)),
        new Step(Effect.UPDATE, delete(table, staged, condition, Sql.EMPTY)),
        new Step(Effect.NONE, insert(table, columns, Sql.of("SELECT %s FROM %s", columns, moved))));
  }

  @Override
  public Counts run(List<TableSteps> tables, boolean afterDuplicate) {
    return tables.stream()
        .flatMap(table -> table.steps().stream())
        .map(step -> step.effect().of(session.update(step.statement())))
        .reduce(Counts.NONE, Counts::plus);
  }

  @Override
  public boolean isDuplicate(SQLException error) {
    return error.getErrorCode() == DUPLICATE_KEY;
  }

  @Override
  public void close() {
    try {
      dropStagingTables();
      if (lock != null) {
        session.one(Sql.of("SELECT RELEASE_LOCK(%s)", Sql.bind(lock)), row -> true);
      }
    } catch (FailureException broken) {
      session.abort();
    }
    settings.close();
  }
}
