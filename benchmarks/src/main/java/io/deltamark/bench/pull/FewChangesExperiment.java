package io.deltamark.bench.pull;

import io.deltamark.bench.ObjectsTable;
import io.deltamark.bench.pull.harness.BenchFigure;
import io.deltamark.bench.pull.harness.ChangingTable;
import io.deltamark.bench.pull.harness.ExpectedRows;
import io.deltamark.bench.pull.harness.Measurements;
import io.deltamark.bench.pull.harness.PullFixture;
import io.deltamark.bench.pull.harness.ReferenceTable;
import io.deltamark.bench.pull.harness.RoundRobin;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.ConnectionPool;
import io.deltamark.core.Database;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The same few changes on a table and on one ten times larger. It pulls inside this process, as a
 * command's start would hide the difference.
 */
record FewChangesExperiment(int largeRows, int rounds, CaptureMode mode) implements PullExperiment {
  private static final int SCALE = 10;
  private static final int ROWS_WHEN_ANALYZED = 10;

  /** An hour at ten a second. */
  private static final int MOST_AGEING_TRANSACTIONS = 36_000;

  private int smallRows() {
    return largeRows / SCALE;
  }

  private int changes() {
    return Math.min(1_000, smallRows() / 2);
  }

  private int ageingTransactions() {
    return Math.min(MOST_AGEING_TRANSACTIONS, smallRows() / 2);
  }

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "%,d changes in %s mode on %,d and %,d rows; the old transaction has seen %,d others commit",
        changes(),
        mode,
        smallRows(),
        largeRows,
        ageingTransactions());
  }

  @Override
  public List<BenchFigure> run(PullFixture lab) throws IOException, InterruptedException {
    try (ConnectionPool pool = lab.pool()) {
      ChangingTable small = grownSinceAnalyze(lab, "small", smallRows(), pool.database());
      ChangingTable large = grownSinceAnalyze(lab, "large", largeRows, pool.database());
      lab.session().execute(Sql.of("CHECKPOINT"));
      RoundRobin turns = new RoundRobin(rounds, rounds);
      List<Measurements> stale = turns.run(small, large);
      lab.vacuumAndCheckpoint();
      List<Measurements> fresh = turns.run(small, large);
      List<Measurements> old = behindOldTransaction(lab, turns, small, large);
      return Stream.of(
              figures("fresh statistics", fresh),
              figures("stale statistics", stale),
              figures("old transaction", old))
          .flatMap(List::stream)
          .toList();
    }
  }

  private ChangingTable grownSinceAnalyze(PullFixture lab, String name, int rows, Database pool) {
    ReferenceTable table = new ReferenceTable(lab, name);
    lab.install(name, mode);
    table.fill(1, ROWS_WHEN_ANALYZED);
    lab.session().execute(Sql.of("ANALYZE %s", table.sql()));
    table.fill(ROWS_WHEN_ANALYZED + 1, rows);
    return new ChangingTable(table, rows, changes(), pool);
  }

  private List<Measurements> behindOldTransaction(
      PullFixture lab, RoundRobin turns, ChangingTable small, ChangingTable large)
      throws IOException, InterruptedException {
    try (Session old = lab.session().openAnother()) {
      old.begin();
      List<ChangingTable> both = List.of(small, large);
      // Row 0 is nobody else's.
      both.forEach(
          each ->
              new ObjectsTable(old, new TableName(lab.schema(), each.table().name())).fill(0, 0));
      age(lab, small.table(), large.table());
      both.forEach(each -> each.pull().skipPendingChanges());
      List<Measurements> times = turns.run(small, large);
      old.commit();
      BitSet late = new BitSet();
      late.set(0);
      for (ChangingTable each : both) {
        each.pull().time(new ExpectedRows(late, new BitSet(), id -> 0));
      }
      return times;
    }
  }

  /** A transaction's age costs a pull nothing; what can is the work done since it began. */
  private void age(PullFixture lab, ReferenceTable small, ReferenceTable large) {
    Sql scale = Sql.number(SCALE);
    lab.session()
        .execute(
            SqlTemplate.load(FewChangesExperiment.class, "age")
                .with("transactions", Sql.number(ageingTransactions()))
                .with("small", small.updateStatement(0, Sql.of("object_id = n")))
                .with(
                    "large",
                    large.updateStatement(
                        0,
                        Sql.of("object_id > (n - 1) * %s AND object_id <= n * %s", scale, scale)))
                .render());
    lab.session().execute(Sql.of("CHECKPOINT"));
  }

  private static List<BenchFigure> figures(String condition, List<Measurements> times) {
    return List.of(
        BenchFigure.time(condition + ": small table", times.get(0)),
        BenchFigure.time(condition + ": large table", times.get(1)),
        BenchFigure.ratio(condition + ": large / small", times.get(1), times.get(0)).atMost(1.2));
  }
}
