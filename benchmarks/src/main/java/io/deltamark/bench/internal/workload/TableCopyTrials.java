package io.deltamark.bench.internal.workload;

import static java.util.Objects.requireNonNull;

import io.deltamark.bench.Variant;
import io.deltamark.bench.Workload;
import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.result.WriteTask;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.scratch.SlashSeparatedScript;
import io.deltamark.bench.internal.timing.DeferredCostMeter;
import io.deltamark.bench.internal.timing.TrialSchedule;
import io.deltamark.bench.internal.timing.WriteTrial;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.Column;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Inserts, updates and deletes a sample of a user's table in a copy of it: all rows in a statement,
 * and a row a statement. Values never leave the server, so every column type works.
 */
public final class TableCopyTrials implements TrialSchedule.TrialSource {
  public static final List<WriteTask> BULK =
      List.of(
          BulkStatementTrials.INSERT,
          BulkStatementTrials.UPDATE,
          new WriteTask(
              Workload.DELETE.toString(), "DELETE every row and commit", DmlOperation.DELETE));
  public static final List<WriteTask> SINGLE =
      List.of(
          new WriteTask("row-insert", "One-row INSERT statements", DmlOperation.INSERT),
          new WriteTask("row-update", "One-row UPDATE statements", DmlOperation.UPDATE),
          new WriteTask("row-delete", "One-row DELETE statements", DmlOperation.DELETE));

  private static final int MOST_SINGLE_ROWS = 2_000;
  private static final int WARM_UP_ROWS = 200;

  private final ScratchSchema scratch;
  private final Session session;
  private final Table original;
  private final String role;
  private final TableName sample;
  private final int rows;
  private final Map<Variant, Copy> copies = new EnumMap<>(Variant.class);

  private record Copy(VariantTable target, Sql columns) {}

  /** Takes the sample. */
  TableCopyTrials(ScratchSchema scratch, Table original, String role, int mostRows) {
    this.scratch = scratch;
    this.session = scratch.session();
    this.original = original;
    this.role = role;
    this.sample = scratch.table(role + "_sample");
    List<String> columns =
        original.columns().stream()
            .map(Column::name)
            .filter(name -> !ReservedNames.isReservedColumn(name))
            .toList();
    try (Session reader = session.openAnother()) {
      // In REPEATABLE READ, InnoDB would lock the rows that are copied against the application.
      reader.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      SlashSeparatedScript.run(
          reader,
          scratch
              .benchDialect()
              .template("sample")
              .with("sample", scratch.quote(sample))
              .with("index", session.dialect().identifier(scratch.companionOf(sample, "ix").name()))
              .with("original", scratch.quote(original.name()))
              .with("columns", quote(columns))
              .with("key", quote(original.key()))
              .with("rows", Sql.number(mostRows)));
    } catch (SQLException e) {
      throw session.translate(e);
    }
    scratch.finishDeferredWork(sample);
    this.rows =
        session.one(Sql.of("SELECT COUNT(*) FROM %s", scratch.quote(sample)), row -> row.getInt(1));
  }

  int rows() {
    return rows;
  }

  /** Makes a variant's copy, with one more column for updates to change. */
  void createCopy(Variant variant) {
    TableName table = scratch.table(role, variant);
    List<String> columns = scratch.benchDialect().copyStructure(session, original, table);
    Sql quoted = scratch.quote(table);
    for (Column column :
        requireNonNull(session.dictionary().describe(List.of(table)).get(table)).columns()) {
      if (ReservedNames.isReservedColumn(column.name())) {
        session.execute(
            Sql.of("ALTER TABLE %s DROP COLUMN %s", quoted, quote(List.of(column.name()))));
      }
    }
    session.execute(Sql.of("ALTER TABLE %s ADD dm_bench_version INTEGER", quoted));
    copies.put(
        variant,
        new Copy(
            VariantTable.install(scratch, table, variant),
            quote(
                columns.stream().filter(name -> !ReservedNames.isReservedColumn(name)).toList())));
  }

  /** Frees the room, and takes the user's values out of the scratch tables. */
  void dropSample() {
    scratch.truncate(sample);
    copies.values().forEach(copy -> copy.target().truncate());
  }

  @Override
  public List<WriteTrial> trials(Variant variant, boolean warmUp) {
    Copy copy = requireNonNull(copies.get(variant));
    int all = warmUp ? Math.min(rows, WARM_UP_ROWS) : rows;
    int few = Math.min(all, MOST_SINGLE_ROWS);
    List<WriteTrial> trials = new ArrayList<>();
    for (WriteTask task : BULK) {
      Sql statement =
          statement(task, copy, Sql.of("dm_bench_row <= %s", Sql.number(all)), Sql.of("1 = 1"));
      trials.add(trial(task, variant, all, warmUp, () -> session.execute(statement)));
    }
    for (WriteTask task : SINGLE) {
      Sql statement = statement(task, copy, Sql.of("dm_bench_row = ?"), keyOfSampledRow());
      int parameters = task.operation() == DmlOperation.INSERT ? 1 : original.key().size();
      RepeatedStatements.Binder rowNumber =
          (prepared, i) -> {
            for (int parameter = 1; parameter <= parameters; parameter++) {
              prepared.setInt(parameter, i + 1);
            }
          };
      Runnable work = () -> RepeatedStatements.batched(session, List.of(statement), few, rowNumber);
      trials.add(trial(task, variant, few, warmUp, work));
    }
    return trials;
  }

  private WriteTrial trial(
      WriteTask task, Variant variant, int count, boolean warmUp, Runnable work) {
    VariantTable target = requireNonNull(copies.get(variant)).target();
    WriteTrial trial = WriteTrial.of(task, variant, target, count, work);
    boolean inserts = task.operation() == DmlOperation.INSERT;
    Runnable reset = inserts ? target::truncate : target::prepareForRun;
    if (warmUp) {
      return trial.startingWith(reset);
    }
    DeferredCostMeter aftermath = new DeferredCostMeter(target, inserts);
    return trial
        .startingWith(
            () -> {
              reset.run();
              aftermath.start();
            })
        .amendingResult(measured -> measured.withDeferredCost(aftermath.finish()));
  }

  private Sql statement(WriteTask task, Copy copy, Sql inSample, Sql inCopy) {
    Sql table = copy.target().quoted();
    return switch (task.operation()) {
      case INSERT ->
          Sql.of(
              "INSERT INTO %s (%s, dm_bench_version) SELECT %s, 0 FROM %s WHERE %s",
              table, copy.columns(), copy.columns(), scratch.quote(sample), inSample);
      case UPDATE -> Sql.of("UPDATE %s SET dm_bench_version = 1 WHERE %s", table, inCopy);
      case DELETE -> Sql.of("DELETE FROM %s WHERE %s", table, inCopy);
    };
  }

  // A subquery for each column: MariaDB answers an IN by scanning the table.
  private Sql keyOfSampledRow() {
    return Sql.join(
        " AND ",
        original.key(),
        name -> {
          Sql column = quote(List.of(name));
          return Sql.of(
              "%s = (SELECT s.%s FROM %s s WHERE s.dm_bench_row = ?)",
              column, column, scratch.quote(sample));
        });
  }

  private Sql quote(List<String> columns) {
    return Sql.join(", ", columns, session.dialect()::identifier);
  }
}
