package io.deltamark.bench.internal.workload;

import io.deltamark.bench.Variant;
import io.deltamark.bench.Workload;
import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.result.WriteTask;
import io.deltamark.bench.internal.timing.TrialSchedule;
import io.deltamark.bench.internal.timing.WriteTrial;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Statements over a whole table. One fill serves all three: the DELETE is rolled back, so the
 * UPDATE finds the table as the INSERT left it.
 */
record BulkStatementTrials(ReferenceTableSet tables, Set<Workload> workloads, int size)
    implements TrialSchedule.TrialSource {
  static final Set<Workload> WORKLOADS = Set.of(Workload.INSERT, Workload.UPDATE, Workload.DELETE);

  private static final WriteTask DELETE =
      WriteTask.of(Workload.DELETE, "DELETE every row, then roll back", DmlOperation.DELETE);

  private static final int WARM_UP_ROWS = 20_000;

  @Override
  public List<WriteTrial> trials(Variant variant, boolean warmUp) {
    VariantTable table = tables.of(variant);
    Session session = tables.scratch().session();
    int rows = warmUp ? Math.min(size, WARM_UP_ROWS) : size;
    List<WriteTrial> trials = new ArrayList<>();
    if (workloads.contains(Workload.INSERT)) {
      trials.add(
          new WriteTrial(WriteTask.BULK_INSERT, table, rows, () -> tables.fill(table, rows))
              .startingWith(tables.scratch()::quiesceServer));
    }
    if (workloads.contains(Workload.DELETE)) {
      Sql delete = Sql.of("DELETE FROM %s WHERE object_id > 0", table.quoted());
      Runnable preparation = preparation(table, rows, trials.isEmpty());
      Runnable work =
          () -> {
            session.begin();
            session.execute(delete);
          };
      trials.add(
          new WriteTrial(DELETE, table, rows, work)
              .startingWith(preparation)
              .endingWith(session::rollback));
    }
    if (workloads.contains(Workload.UPDATE)) {
      Sql update = Sql.of("UPDATE %s SET namespace = namespace + 1", table.quoted());
      trials.add(
          new WriteTrial(WriteTask.BULK_UPDATE, table, rows, () -> session.execute(update))
              .startingWith(preparation(table, rows, trials.isEmpty())));
    }
    // Empty the table at the end, so that only one variant's rows take up storage at a time.
    trials.get(trials.size() - 1).endingWith(session::rollback, table::truncate);
    return trials;
  }

  private Runnable preparation(VariantTable table, int rows, boolean needsFill) {
    return () -> {
      if (needsFill) {
        tables.scratch().quiesceServer();
        tables.fill(table, rows);
      }
      table.prepareForRun();
    };
  }
}
