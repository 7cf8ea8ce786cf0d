package io.deltamark.replicate.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.postgresql.PostgresqlDictionary;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.engine.TypeRules;
import io.deltamark.replicate.internal.value.RowBatch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes to PostgreSQL: COPY into temporary tables, and one statement for all tables that foreign
 * keys tie together.
 */
final class PostgresqlMergeWriter implements MergeWriter {
  private final Session session;
  private final Dialect dialect;
  private TemporaryTables scratch;
  private @Nullable PostgresqlSyncLock lock;
  private int serial;

  PostgresqlMergeWriter(Session session) {
    this.session = session;
    this.dialect = session.dialect();
    this.scratch = new TemporaryTables(session);
  }

  @Override
  public void begin() {
    session.begin();
    session.execute(
        Sql.of(
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; %s",
            PostgresqlReplicationEngine.settings(session)));
  }

  @Override
  public List<Sql> beginStatements() {
    return List.of(Sql.of("BEGIN"));
  }

  @Override
  public boolean tryLock(TableName state) {
    PostgresqlSyncLock wanted = new PostgresqlSyncLock(session, state);
    lock = wanted.tryTake() ? wanted : null;
    return lock != null;
  }

  @Override
  public Optional<IdleHolder> idleHolder(TableName state) {
    return new PostgresqlSyncLock(session, state).idleHolder();
  }

  @Override
  public void joinLock(TableName state) {
    new PostgresqlSyncLock(session, state).join();
  }

  @Override
  public void requireCapacity(List<TableName> tables, int tablesToCreate) {
    scratch.requireCapacity(tables, tablesToCreate);
  }

  @Override
  public boolean keepsSchemas() {
    return true;
  }

  // IF NOT EXISTS would still ask for the right to create one.
  @Override
  public void createSchema(String schema) {
    requireNameFits("schema", schema);
    if (session
        .first(
            Sql.of("SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = %s", Sql.bind(schema)),
            row -> true)
        .isEmpty()) {
      session.execute(Sql.of("CREATE SCHEMA IF NOT EXISTS %s", dialect.identifier(schema)));
    }
  }

  @Override
  public void requireNameFits(Object owner, String name) {
    if (name.getBytes(UTF_8).length > PostgresqlTypeRules.NAME_BYTES) {
      throw new RefusedException(
          owner,
          "the name " + name + " is longer than PostgreSQL's 63 bytes",
          "Rename it, or leave it out");
    }
  }

  @Override
  public boolean hasType(String declared) {
    return !declared.contains(".")
        || session.one(
            Sql.of("SELECT pg_catalog.to_regtype(%s) IS NOT NULL", Sql.bind(declared)),
            row -> row.getBoolean(1));
  }

  @Override
  public Sql changeType(Column column, String type) {
    Sql name = dialect.identifier(column.name());
    // Through text, a float keeps all its digits and any type has a cast.
    String cast =
        type.equals("bytea")
            ? "convert_to(%s::text, 'UTF8')"
            : column.type().kind() == ColumnType.Kind.TEXT ? "%s" : "%s::text";
    return Sql.of(
        "ALTER %s TYPE %s USING " + cast + "::%s", name, Sql.of(type), name, Sql.of(type));
  }

  @Override
  public Sql allowNull(Column column) {
    return Sql.of("ALTER %s DROP NOT NULL", dialect.identifier(column.name()));
  }

  @Override
  public Sql createStagingTable(String name, Sql columns, List<Column> lookedUpBy) {
    return scratch.create(columns);
  }

  @Override
  public Optional<Sql> sharedStagingTable(List<Column> columns, TypeRules types) {
    return scratch.share(columns, types);
  }

  @Override
  public void dropStagingTables() {
    serial = 0;
    scratch = new TemporaryTables(session);
  }

  @Override
  public void load(Sql table, RowBatch batch, List<Integer> columns, int from, int to) {
    Optional<SharedStagingTable.Part> part = scratch.part(table);
    part.ifPresent(shared -> shared.choose(session));
    Sql into =
        Sql.of(
            "%s (%s)",
            part.map(SharedStagingTable.Part::table).orElse(table),
            Sql.join(
                ", ",
                columns,
                i ->
                    part.isPresent()
                        ? part.get().stored().get(i)
                        : dialect.identifier(batch.columns().get(i).name())));
    session.run(() -> CopyInWriter.send(session, into, batch, columns, from, to));
  }

  @Override
  public void analyze(Sql table, List<Column> key) {
    if (!key.isEmpty() && scratch.part(table).isEmpty()) {
      session.execute(
          Sql.of(
              "ANALYZE %s (%s)",
              table, Sql.join(", ", key, column -> dialect.identifier(column.name()))));
    }
  }

  @Override
  public Constraints constraints(TableName table) {
    Constraints found = new Constraints();
    session.forEach(
        about(table, "constraints"),
        row -> {
          found.add(row);
          if (row.getBoolean("is_insert_only")) {
            found.insertOnly().add(row.getString("column_name"));
          }
        });
    return found;
  }

  @Override
  public List<TableName> referencingTables(TableName table) {
    return session.list(about(table, "children"), PostgresqlDictionary::tableOf);
  }

  private static Sql about(TableName table, String query) {
    return PostgresqlReplicationEngine.template(query)
        .with("chosen", PostgresqlDictionary.tablesQuery(List.of(table)))
        .render();
  }

  @Override
  public boolean suspendForeignKeys() {
    session.execute(Sql.of("SAVEPOINT deltamark_role"));
    try {
      session.execute(Sql.of("SET LOCAL session_replication_role = replica"));
      return true;
    } catch (FailureException e) {
      if (session.errorKind(e) != Dialect.ErrorKind.PERMISSION) {
        throw e;
      }
      session.execute(Sql.of("ROLLBACK TO SAVEPOINT deltamark_role"));
      return false;
    }
  }

  @Override
  public Sql delete(Sql table, Sql staged, Sql match, Sql filter) {
    return Sql.of("DELETE FROM %s t USING %s s %s", table, staged, Sql.where(match, filter));
  }

  @Override
  public Sql deleteOne(Sql table, Sql condition) {
    return Sql.of(
        "DELETE FROM %s WHERE (tableoid, ctid) = (SELECT tableoid, ctid FROM %s WHERE %s LIMIT 1)",
        table, table, condition);
  }

  @Override
  public Sql update(Sql table, Sql staged, Sql match, Sql filter, Map<Sql, Sql> values) {
    return Sql.of(
        "UPDATE %s t SET %s FROM %s s %s",
        table, MergeWriter.assignments("", values), staged, Sql.where(match, filter));
  }

  @Override
  public Sql insert(Sql table, Sql columns, Sql rows) {
    return Sql.of("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE %s", table, columns, rows);
  }

  @Override
  public List<Step> reinsert(
      Sql table, Sql ownRows, Sql staged, Sql condition, Map<Sql, Sql> values) {
    String name = "dm_moved_" + ++serial;
    Sql columns = Sql.join(", ", values.keySet());
    Sql returned =
        Sql.join(
            ", ",
            values.entrySet(),
            value ->
                value.getValue().text().equals("NULL")
                    ? Sql.of("NULLIF(t.%s, t.%s)", value.getKey(), value.getKey())
                    : value.getValue());
    return List.of(
        new Step(
            Effect.UPDATE,
            Sql.of("%s RETURNING %s", delete(ownRows, staged, condition, Sql.EMPTY), returned),
            name),
        new Step(Effect.NONE, insert(table, columns, Sql.of("SELECT * FROM " + name))));
  }

  @Override
  public Counts run(List<TableSteps> tables, boolean afterDuplicate) {
    Counts counts = Counts.NONE;
    List<Step> tied = new ArrayList<>();
    for (TableSteps table : tables) {
      if (table.foreignKeys().isEmpty()) {
        counts = counts.plus(asOneStatement(table.steps()));
      } else {
        tied.addAll(table.steps());
      }
    }
    return tied.isEmpty() ? counts : counts.plus(asOneStatement(tied));
  }

  /**
   * Foreign keys are checked when a statement ends, so any order will do within one, even for a
   * cycle. Unique keys are checked row by row, so the steps must still run in order, which counting
   * them one after another brings about.
   */
  private Counts asOneStatement(List<Step> steps) {
    List<Sql> names =
        IntStream.range(0, steps.size())
            .mapToObj(
                i -> Sql.of(steps.get(i).name().isEmpty() ? "dm_step_" + i : steps.get(i).name()))
            .toList();
    Sql query =
        Sql.of(
            "WITH %s\nSELECT ARRAY[%s]",
            Sql.join(
                ",\n",
                steps.size(),
                i ->
                    Sql.of(
                        steps.get(i).name().isEmpty() ? "%s AS (%s RETURNING 1)" : "%s AS (%s)",
                        names.get(i),
                        steps.get(i).statement())),
            Sql.join(", ", names, name -> Sql.of("(SELECT count(*) FROM %s)", name)));
    Long[] rows = session.one(query, row -> (Long[]) row.getArray(1).getArray());
    return IntStream.range(0, rows.length)
        .mapToObj(i -> steps.get(i).effect().of(rows[i]))
        .reduce(Counts.NONE, Counts::plus);
  }

  @Override
  public boolean isDuplicate(SQLException error) {
    return "23505".equals(error.getSQLState()) || "23P01".equals(error.getSQLState());
  }

  @Override
  public void close() {
    try {
      if (lock != null) {
        lock.release();
      }
    } catch (FailureException broken) {
      session.abort();
    }
  }
}
