package io.deltamark.bench.internal.workload;

import io.deltamark.bench.ObjectsTable;
import io.deltamark.bench.Variant;
import io.deltamark.bench.Workload;
import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.result.WriteTask;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.scratch.SlashSeparatedScript;
import io.deltamark.bench.internal.timing.TrialSchedule;
import io.deltamark.bench.internal.timing.WriteTrial;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Many small statements, where a trigger's fixed cost counts. Each run writes a row once. */
final class ShortTransactionTrials implements TrialSchedule.TrialSource, AutoCloseable {
  static final Set<Workload> WORKLOADS =
      Set.of(Workload.ONE_ROW, Workload.ONE_ROW_JDBC, Workload.BATCH, Workload.CONCURRENT);

  private static final int WRITERS = 4;
  private static final int MOST_ROWS = 2_000;
  // A prime above any table size here, so that its multiples visit every row, far apart.
  private static final int STRIDE = 7_919;

  private static final WriteTask ONE_ROW =
      new WriteTask(
          Workload.ONE_ROW.toString(), "One-row updates in the server", DmlOperation.UPDATE);
  private static final WriteTask ONE_ROW_JDBC =
      new WriteTask(
          Workload.ONE_ROW_JDBC.toString(), "One-row updates over JDBC", DmlOperation.UPDATE);
  private static final WriteTask BATCH =
      new WriteTask(
          Workload.BATCH.toString(),
          "JDBC batches of " + RepeatedStatements.SIZE + " inserts",
          DmlOperation.INSERT);
  private static final WriteTask CONCURRENT =
      new WriteTask(
          Workload.CONCURRENT.toString(),
          "One-row updates by " + WRITERS + " writers at once",
          DmlOperation.UPDATE);

  private final ReferenceTableSet tables;
  private final ScratchSchema scratch;
  private final Set<Workload> workloads;
  private final int rows;
  private final List<Object[]> values;
  private final List<Session> writers = new ArrayList<>();
  private final ExecutorService threads = Executors.newFixedThreadPool(WRITERS);

  ShortTransactionTrials(ReferenceTableSet tables, Set<Workload> workloads, int size) {
    this.tables = tables;
    this.scratch = tables.scratch();
    this.workloads = workloads;
    this.rows = Math.min(size, MOST_ROWS) / WRITERS * WRITERS;
    this.values = readSeed();
    if (workloads.contains(Workload.ONE_ROW)) {
      tables.targets().values().forEach(this::createLoop);
    }
    writers.add(scratch.session());
  }

  private List<Object[]> readSeed() {
    return scratch
        .session()
        .list(
            Sql.of(
                "SELECT %s FROM %s WHERE object_id <= %s ORDER BY object_id",
                ReferenceTableSet.columns(), tables.seed(), Sql.number(rows)),
            row -> {
              Object[] all = new Object[ObjectsTable.COLUMNS.size()];
              for (int i = 0; i < all.length; i++) {
                all[i] = row.getObject(i + 1);
              }
              return all;
            });
  }

  private void createLoop(VariantTable target) {
    SlashSeparatedScript.run(
        scratch.session(),
        scratch
            .benchDialect()
            .template("one-row-loop")
            .with("procedure", loop(target))
            .with("table", target.quoted())
            .with("stride", Sql.number(STRIDE)));
  }

  private Sql loop(VariantTable target) {
    return scratch.quote(scratch.companionOf(target.table(), "loop"));
  }

  @Override
  public List<WriteTrial> trials(Variant variant, boolean warmUp) {
    VariantTable target = tables.of(variant);
    return WORKLOADS.stream()
        .filter(workloads::contains)
        .sorted()
        .map(workload -> trial(workload, variant, target))
        .toList();
  }

  private WriteTrial trial(Workload workload, Variant variant, VariantTable target) {
    Session session = scratch.session();
    if (workload == Workload.BATCH) {
      return WriteTrial.of(BATCH, variant, target, rows, () -> insertInBatches(target))
          .startingWith(target::truncate);
    }
    Sql call = Sql.of("CALL %s(%s)", loop(target), Sql.number(rows));
    WriteTrial trial =
        switch (workload) {
          case ONE_ROW ->
              WriteTrial.of(ONE_ROW, variant, target, rows, () -> session.execute(call));
          case ONE_ROW_JDBC ->
              WriteTrial.of(
                  ONE_ROW_JDBC, variant, target, rows, () -> update(session, target, 0, rows));
          default ->
              WriteTrial.of(CONCURRENT, variant, target, rows, () -> updateAtOnce(target))
                  .withWriters(allWriters());
        };
    return trial.startingWith(
        () -> {
          target.truncate();
          tables.fill(target, rows);
          target.prepareForRun();
        });
  }

  private List<Session> allWriters() {
    while (writers.size() < WRITERS) {
      Session writer = scratch.session().openAnother();
      writers.add(writer);
      scratch.benchDialect().actAsApplication(writer);
    }
    return writers;
  }

  private void update(Session session, VariantTable target, int first, int count) {
    RepeatedStatements.oneByOne(
        session,
        Sql.of("UPDATE %s SET namespace = namespace + 1 WHERE object_id = ?", target.quoted()),
        count,
        (statement, i) -> statement.setLong(1, (long) (first + i) * STRIDE % rows + 1));
  }

  private void updateAtOnce(VariantTable target) {
    int share = rows / WRITERS;
    CompletableFuture<?>[] all = new CompletableFuture<?>[WRITERS];
    Arrays.setAll(
        all,
        n ->
            CompletableFuture.runAsync(
                () -> update(writers.get(n), target, n * share, share), threads));
    try {
      CompletableFuture.allOf(all).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void insertInBatches(VariantTable target) {
    Sql insert =
        Sql.of(
            "INSERT INTO %s (%s) VALUES (%s)",
            target.quoted(),
            ReferenceTableSet.columns(),
            Sql.join(", ", ObjectsTable.COLUMNS, column -> Sql.of("?")));
    RepeatedStatements.batched(
        scratch.session(),
        List.of(insert),
        rows,
        (statement, i) -> {
          Object[] row = values.get(i);
          for (int column = 0; column < row.length; column++) {
            statement.setObject(column + 1, row[column]);
          }
        });
  }

  @Override
  public void close() {
    threads.shutdownNow();
    writers.stream().skip(1).forEach(Session::close);
  }
}
