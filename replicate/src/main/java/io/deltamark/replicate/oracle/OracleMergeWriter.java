package io.deltamark.replicate.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.RowBuffer;
import io.deltamark.core.internal.values.StableHash;
import io.deltamark.core.oracle.OracleDictionary;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.value.CanonicalValues;
import io.deltamark.replicate.internal.value.RowBatch;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes to Oracle: array inserts into global temporary tables, then MERGE. Constraints are checked
 * when a statement ends.
 */
final class OracleMergeWriter implements MergeWriter {
  private static final int DUPLICATE_KEY = 1;
  private static final int NAME_IN_USE = 955;
  private static final int TEMPORARY_TABLE_IN_USE = 14452;

  /** The driver's codes for BINARY_FLOAT and BINARY_DOUBLE. */
  private static final int BINARY_FLOAT = 100;

  private static final int BINARY_DOUBLE = 101;

  private final Session session;
  private final Dialect dialect;
  private final Set<Sql> scratch = new LinkedHashSet<>();
  private @Nullable Session lockHolder;

  OracleMergeWriter(Session session) {
    this.session = session;
    this.dialect = session.dialect();
  }

  @Override
  public void begin() {
    session.begin();
  }

  @Override
  public List<Sql> beginStatements() {
    return List.of(Sql.of("SET CONSTRAINTS ALL DEFERRED"));
  }

  // DBMS_LOCK needs a grant. A row lock in a session of its own outlasts this one's commits.
  @Override
  public boolean tryLock(TableName state) {
    Session holder = lockHolder == null ? session.openAnother() : lockHolder;
    lockHolder = holder;
    try {
      holder.update(
          OracleReplicationEngine.template("lock-row")
              .with("state", dialect.table(state))
              .render());
      holder.begin();
      holder.forEach(
          Sql.of("SELECT item FROM %s WHERE item = 'lock' FOR UPDATE NOWAIT", dialect.table(state)),
          row -> {});
      return true;
    } catch (FailureException e) {
      holder.rollback();
      if (holder.errorKind(e) != Dialect.ErrorKind.CONTENTION
          && SqlErrors.vendorCode(e) != DUPLICATE_KEY) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void createSchema(String schema) {
    if (session
        .first(Sql.of("SELECT 1 FROM all_users WHERE username = %s", Sql.bind(schema)), row -> true)
        .isEmpty()) {
      throw new RefusedException(
          schema,
          "there is no such schema in the target",
          "Create that user, or name another schema");
    }
  }

  @Override
  public Sql changeType(Column column, String type) {
    return Sql.of("MODIFY (%s %s)", dialect.identifier(column.name()), Sql.of(type));
  }

  @Override
  public Sql allowNull(Column column) {
    return Sql.of("MODIFY (%s NULL)", dialect.identifier(column.name()));
  }

  // The name follows from the definition, so one that a killed process left is used again, and
  // dropped.
  @Override
  public Sql createStagingTable(String name, Sql columns, List<Column> lookedUpBy) {
    Sql table =
        dialect.reservedName(
            "dm_stage_" + StableHash.hex(8, List.of(name, columns.text())) + "_temp");
    unless(
        NAME_IN_USE,
        Sql.of("CREATE GLOBAL TEMPORARY TABLE %s (%s) ON COMMIT PRESERVE ROWS", table, columns));
    scratch.add(table);
    session.execute(Sql.of("TRUNCATE TABLE %s", table));
    return table;
  }

  @Override
  public void dropStagingTables() {
    for (Sql table : scratch) {
      session.execute(Sql.of("TRUNCATE TABLE %s", table));
      unless(TEMPORARY_TABLE_IN_USE, Sql.of("DROP TABLE %s PURGE", table));
    }
    scratch.clear();
  }

  private void unless(int error, Sql statement) {
    try {
      session.execute(statement);
    } catch (FailureException e) {
      if (SqlErrors.vendorCode(e) != error) {
        throw e;
      }
    }
  }

  @Override
  public void load(Sql table, RowBatch batch, List<Integer> columns, int from, int to) {
    // A long text that is bound after a LOB fails with ORA-24816.
    List<Integer> lobsLast =
        columns.stream()
            .sorted(
                Comparator.comparing(index -> OracleTypeRules.isLob(batch.columns().get(index))))
            .toList();
    List<Column> given = lobsLast.stream().map(batch.columns()::get).toList();
    Sql values =
        Sql.of(
            "VALUES (%s)",
            Sql.join(", ", given, column -> OracleTypeRules.fromText(column, Sql.of("?"))));
    session.run(
        () -> {
          try (PreparedStatement insert =
              session.prepare(
                  insert(
                      table,
                      Sql.join(", ", given, column -> dialect.identifier(column.name())),
                      values))) {
            for (int i = from; i < to; i++) {
              for (int n = 0; n < given.size(); n++) {
                bind(
                    insert,
                    n + 1,
                    given.get(n),
                    RowBuffer.copyValue(batch.row(i), lobsLast.get(n)));
              }
              insert.addBatch();
            }
            insert.executeBatch();
          }
        });
  }

  private static void bind(
      PreparedStatement insert, int index, Column column, byte @Nullable [] value)
      throws SQLException {
    ColumnType.Kind kind = column.type().kind();
    String text = value == null || kind == ColumnType.Kind.BINARY ? null : new String(value, UTF_8);
    switch (kind) {
      case BINARY -> insert.setBytes(index, value);
      case BOOLEAN, INTEGER, DECIMAL ->
          insert.setBigDecimal(index, text == null ? null : CanonicalValues.parseNumber(text));
      case FLOAT -> {
        if (column.type().precision() == Float.SIZE) {
          insert.setObject(index, text == null ? null : Float.valueOf(text), BINARY_FLOAT);
        } else {
          insert.setObject(index, text == null ? null : Double.valueOf(text), BINARY_DOUBLE);
        }
      }
      default -> {
        // A plain bind would pass through the database's character set.
        if (column.declaredType().startsWith("N")) {
          insert.setNString(index, text);
        } else {
          insert.setString(index, text == null ? null : OracleTypeRules.toOracleText(column, text));
        }
      }
    }
  }

  @Override
  public Constraints constraints(TableName table) {
    Constraints found = new Constraints();
    session.forEach(about(table, "constraints"), found::add);
    return found;
  }

  @Override
  public List<TableName> referencingTables(TableName table) {
    return session.list(about(table, "children"), OracleDictionary::tableOf);
  }

  private static Sql about(TableName table, String query) {
    return OracleReplicationEngine.template(query)
        .with("owner", Sql.bind(table.schema()))
        .with("name", Sql.bind(table.name()))
        .render();
  }

  @Override
  public Sql delete(Sql table, Sql staged, Sql match, Sql filter) {
    return deleteWhere(
        table, Sql.and(Sql.of("EXISTS (SELECT 1 FROM %s s WHERE %s)", staged, match), filter));
  }

  @Override
  public Sql deleteOne(Sql table, Sql condition) {
    return Sql.of("DELETE FROM %s WHERE %s AND ROWNUM = 1", table, condition);
  }

  // The filter stays out of ON, whose columns a MERGE may not set.
  @Override
  public Sql update(Sql table, Sql staged, Sql match, Sql filter, Map<Sql, Sql> values) {
    return Sql.of(
        "MERGE INTO %s t USING %s s ON (%s) WHEN MATCHED THEN UPDATE SET %s %s",
        table, staged, match, MergeWriter.assignments("t.", values), Sql.where(filter));
  }

  @Override
  public List<Step> reinsert(
      Sql table, Sql ownRows, Sql staged, Sql condition, Map<Sql, Sql> values) {
    return List.of();
  }

  /**
   * Deletes come last, children first, so that no row loses its parent; after a duplicate they come
   * first, to free their unique values.
   */
  @Override
  public Counts run(List<TableSteps> tables, boolean afterDuplicate) {
    List<Step> early = new ArrayList<>();
    List<Step> others = new ArrayList<>();
    List<Step> late = new ArrayList<>();
    for (TableSteps table : parentsFirst(tables)) {
      boolean deletesFirst = afterDuplicate || !table.keyed() || table.foreignKeys().isEmpty();
      (deletesFirst ? early : late)
          .addAll(
              0, table.steps().stream().filter(step -> step.effect() == Effect.DELETE).toList());
      others.addAll(table.steps().stream().filter(step -> step.effect() != Effect.DELETE).toList());
    }
    session.execute(Sql.of("SET CONSTRAINTS ALL DEFERRED"));
    return Stream.of(early, others, late)
        .flatMap(List::stream)
        .map(step -> step.effect().of(session.update(step.statement())))
        .reduce(Counts.NONE, Counts::plus);
  }

  private static List<TableSteps> parentsFirst(List<TableSteps> tables) {
    Map<TableName, TableSteps> left = new LinkedHashMap<>();
    tables.forEach(table -> left.put(table.table(), table));
    List<TableSteps> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      TableSteps next =
          left.values().stream()
              .filter(
                  table ->
                      table.foreignKeys().stream()
                          .noneMatch(
                              key ->
                                  !key.parent().equals(table.table())
                                      && left.containsKey(key.parent())))
              .findFirst()
              .orElse(left.values().iterator().next());
      ordered.add(next);
      left.remove(next.table());
    }
    return ordered;
  }

  @Override
  public boolean isDuplicate(SQLException error) {
    return error.getErrorCode() == DUPLICATE_KEY;
  }

  @Override
  public void close() {
    try {
      dropStagingTables();
    } catch (FailureException broken) {
      session.abort();
    }
    if (lockHolder != null) {
      lockHolder.close();
    }
  }

  @Override
  public boolean stagingTableCommits() {
    return true;
  }
}
