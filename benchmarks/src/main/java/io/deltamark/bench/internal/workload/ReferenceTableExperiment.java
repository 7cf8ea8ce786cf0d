package io.deltamark.bench.internal.workload;

import io.deltamark.bench.BenchOptions;
import io.deltamark.bench.Variant;
import io.deltamark.bench.Workload;
import io.deltamark.bench.internal.result.TableResults;
import io.deltamark.bench.internal.result.TrialResult;
import io.deltamark.bench.internal.result.UnitFormat;
import io.deltamark.bench.internal.result.VariantComparison;
import io.deltamark.bench.internal.scratch.BenchDialect;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.timing.TrialSchedule;
import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.session.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The workloads on the reference table. */
public final class ReferenceTableExperiment implements WriteExperiment {
  // Two versions of a row, its index entries, and the largest audit row, which is PgQ's.
  private static final long BYTES_PER_ROW = 1_500;

  private final BenchOptions options;
  private final Set<Workload> workloads;
  private final List<Variant> variants;
  private final List<String> notes = new ArrayList<>();

  public ReferenceTableExperiment(Session session, BenchOptions options, boolean ownServer) {
    this.options = options;
    this.workloads =
        options.workloads().isEmpty() ? EnumSet.allOf(Workload.class) : options.workloads();
    Set<Variant> chosen =
        options.variants().isEmpty()
            ? EnumSet.allOf(Variant.class)
            : EnumSet.copyOf(options.variants());
    chosen.add(Variant.NONE);
    if (chosen.contains(Variant.PGQ)
        && BenchDialect.of(session).pgqInstaller(session, ownServer).isEmpty()) {
      leaveOut(chosen, Variant.PGQ, "it is not installed in this database");
      notes.add("PgQ is not installed in this database, so it was left out.");
    }
    if (!workloads.contains(Workload.PARENT_DELETE)) {
      leaveOut(chosen, Variant.PARENT_ONLY, "only the workload parent-delete measures it");
    }
    this.variants = List.copyOf(chosen);
  }

  private void leaveOut(Set<Variant> chosen, Variant variant, String reason) {
    if (options.variants().contains(variant)) {
      throw new RefusedException(variant, reason, "Leave it out of the variants");
    }
    chosen.remove(variant);
  }

  @Override
  public String spaceNeeded() {
    return "Space: up to %s of tables at a time, and about %s of log in all."
        .formatted(
            UnitFormat.bytes((double) BYTES_PER_ROW * options.rows()),
            UnitFormat.bytes(
                (double) BYTES_PER_ROW * options.rows() * options.runs() * variants.size()));
  }

  @Override
  public boolean readsUserTables() {
    return false;
  }

  @Override
  public List<TableResults> run(ScratchSchema scratch, Consumer<String> progress) {
    List<TrialResult> samples = new ArrayList<>();
    int runs = options.runs();
    if (workloads.stream().anyMatch(workload -> workload != Workload.PARENT_DELETE)) {
      progress.accept("Creating the tables and installing the variants");
      ReferenceTableSet tables = new ReferenceTableSet(scratch, onOneTable(), options.rows());
      if (!Collections.disjoint(workloads, BulkStatementTrials.WORKLOADS)) {
        TrialSchedule.TrialSource bulk = new BulkStatementTrials(tables, workloads, options.rows());
        samples.addAll(
            new TrialSchedule("Bulk statements", onOneTable(), runs, bulk, progress).run());
      }
      if (!Collections.disjoint(workloads, ShortTransactionTrials.WORKLOADS)) {
        try (ShortTransactionTrials brief =
            new ShortTransactionTrials(tables, workloads, options.rows())) {
          samples.addAll(
              new TrialSchedule("Short transactions", onOneTable(), 2 * runs, brief, progress)
                  .run());
        }
      }
    }
    if (workloads.contains(Workload.PARENT_DELETE)) {
      TrialSchedule.TrialSource families =
          new ParentDeleteTrials(scratch, variants, options.rows());
      samples.addAll(
          new TrialSchedule("Parent deletes", variants, 2 * runs, families, progress).run());
    }
    List<String> order = Arrays.stream(Workload.values()).map(Workload::toString).toList();
    samples.sort(Comparator.comparingInt(sample -> order.indexOf(sample.task().id())));
    return List.of(
        new TableResults(Optional.empty(), VariantComparison.of(samples), Optional.empty(), notes));
  }

  private List<Variant> onOneTable() {
    return variants.stream().filter(variant -> variant != Variant.PARENT_ONLY).toList();
  }
}
