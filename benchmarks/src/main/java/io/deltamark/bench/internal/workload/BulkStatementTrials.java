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
final class BulkStatementTrials implements TrialSchedule.TrialSource {
  static final Set<Workload> WORKLOADS = Set.of(Workload.INSERT, Workload.UPDATE, Workload.DELETE);

  static final WriteTask INSERT =
      new WriteTask(Workload.INSERT.toString(), "INSERT … SELECT", DmlOperation.INSERT);
  static final WriteTask UPDATE =
      new WriteTask(Workload.UPDATE.toString(), "UPDATE every row and commit", DmlOperation.UPDATE);
  private static final WriteTask DELETE =
      new WriteTask(
          Workload.DELETE.toString(), "DELETE every row, then roll back", DmlOperation.DELETE);

  private static final int WARM_UP_ROWS = 20_000;

  private final ReferenceTableSet tables;
  private final Set<Workload> workloads;
  private final int size;

  BulkStatementTrials(ReferenceTableSet tables, Set<Workload> workloads, int size) {
    this.tables = tables;
    this.workloads = workloads;
    this.size = size;
  }

  @Override
  public List<WriteTrial> trials(Variant variant, boolean warmUp) {
    VariantTable target = tables.of(variant);
    Session session = tables.scratch().session();
    int rows = warmUp ? Math.min(size, WARM_UP_ROWS) : size;
    List<WriteTrial> trials = new ArrayList<>();
    if (workloads.contains(Workload.INSERT)) {
      trials.add(
          WriteTrial.of(INSERT, variant, target, rows, () -> tables.fill(target, rows))
              .startingWith(tables.scratch()::quiesceServer));
    }
    if (workloads.contains(Workload.DELETE)) {
      Sql delete = Sql.of("DELETE FROM %s WHERE object_id > 0", target.quoted());
      Runnable ready = ready(target, rows, trials.isEmpty());
      Runnable work =
          () -> {
            session.begin();
            session.execute(delete);
          };
      trials.add(
          WriteTrial.of(DELETE, variant, target, rows, work)
              .startingWith(ready)
              .endingWith(session::rollback));
    }
    if (workloads.contains(Workload.UPDATE)) {
      Sql update = Sql.of("UPDATE %s SET namespace = namespace + 1", target.quoted());
      trials.add(
          WriteTrial.of(UPDATE, variant, target, rows, () -> session.execute(update))
              .startingWith(ready(target, rows, trials.isEmpty())));
    }
    // Only one variant's table takes room at a time.
    WriteTrial last = trials.remove(trials.size() - 1);
    trials.add(
        last.endingWith(
            () -> {
              session.rollback();
              target.truncate();
            }));
    return trials;
  }

  private Runnable ready(VariantTable target, int rows, boolean empty) {
    return () -> {
      if (empty) {
        tables.scratch().quiesceServer();
        tables.fill(target, rows);
      }
      target.prepareForRun();
    };
  }
}
