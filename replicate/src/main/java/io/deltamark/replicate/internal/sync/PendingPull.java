package io.deltamark.replicate.internal.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.extract.Change;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.ResetNeededException;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.pull.SnapshotPull;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.VerificationReport;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.merge.ChangeStager;
import io.deltamark.replicate.internal.merge.MergeRunner;
import io.deltamark.replicate.internal.merge.MergeTarget;
import io.deltamark.replicate.internal.merge.StagedChanges;
import io.deltamark.replicate.internal.merge.StagingTable;
import io.deltamark.replicate.internal.sqltarget.SqlTargetVerifier;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One pull on its way into the target. Its changes are staged as they come, and merged when all are
 * there, so that rows are locked only briefly.
 */
public final class PendingPull implements AutoCloseable {
  private final LockedTarget hold;
  private final EngineSession link;
  private final SyncOptions options;
  private final Map<TableName, TargetSchema.Followed> tables = new LinkedHashMap<>();
  private final Map<TableName, ChangeStager> staged = new LinkedHashMap<>();

  /** For the tables whose chunks wait in a load table, the merge from there. */
  private final Map<TableName, StagedChanges> waiting = new HashMap<>();

  private final Map<String, Long> replaced = new HashMap<>();
  private final SqlTargetVerifier verifier;
  private @Nullable PulledTable currentTable;
  private @Nullable ChangeStager current;
  private @Nullable Instant now;
  private Counts written = Counts.NONE;

  public PendingPull(LockedTarget hold, SyncOptions options, List<PulledTable> pulled) {
    this.hold = hold;
    this.link = hold.link();
    this.options = options;
    this.verifier = new SqlTargetVerifier(link);
    hold.landings().close();
    hold.schema().checkRules(pulled);
    hold.schema().follow(pulled).forEach(table -> tables.put(table.source().name(), table));
    Set<TableName> incomplete =
        tables.values().stream()
            .filter(
                table ->
                    table.description().standing() != SyncedTableState.Status.SYNCED
                        && table.source().resetCause().isEmpty()
                        && !hold.landings().has(table.source().name()))
            .map(table -> table.source().name())
            .collect(toSet());
    if (!incomplete.isEmpty()) {
      throw new ResetNeededException(
          incomplete, "the target has to be compared with all of its rows");
    }
    tables.keySet().stream().filter(hold.landings()::has).forEach(this::routeThroughLoadTable);
    link.writer().begin();
  }

  private void routeThroughLoadTable(TableName source) {
    MergeTarget target = destination(source);
    hold.landings()
        .waiting(source, target)
        .ifPresent(
            load -> {
              StagingTable rows =
                  new StagingTable(
                      link.dialect().table(load.table().name()), ChunkStaging.columns(target));
              link.writer().analyze(rows.table(), target.targetKey());
              waiting.put(
                  source,
                  new StagedChanges(
                      target, Optional.of(rows), Optional.empty(), Optional.empty(), true));
              staged.put(source, new ChangeStager(link, load, replaced));
            });
  }

  private MergeTarget destination(TableName source) {
    return hold.schema().destination(requireNonNull(tables.get(source)));
  }

  @SuppressWarnings("ReferenceEquality") // One object stands for a table throughout a pull.
  public void accept(Change change) {
    ChangeStager staging = current;
    if (staging == null || change.table() != currentTable) {
      if (staging != null) {
        staging.flush();
      }
      staging =
          staged.computeIfAbsent(
              change.table().name(),
              source -> new ChangeStager(link, destination(source), replaced));
      current = staging;
      currentTable = change.table();
    }
    staging.add(change);
  }

  private void merge() {
    if (now != null) {
      return;
    }
    Set<TableName> touched =
        options.verification() == SyncOptions.Verification.NONE ? staged.keySet() : tables.keySet();
    if (!touched.isEmpty()) {
      link.writer()
          .requireCapacity(
              touched.stream()
                  .map(source -> requireNonNull(tables.get(source)).target().name())
                  .toList(),
              0);
    }
    List<StagedChanges> intoLoadTables = new ArrayList<>();
    List<StagedChanges> merges = new ArrayList<>(waiting.values());
    staged.forEach(
        (source, staging) ->
            (waiting.containsKey(source) ? intoLoadTables : merges).add(staging.finish()));
    // Versions must not overlap, even if the clock is put back.
    Instant least =
        hold.state()
            .parsed(SyncState.CLOCK, Instant::parse)
            .orElse(Instant.EPOCH)
            .plus(1, ChronoUnit.MICROS);
    now =
        Collections.max(
            List.of(
                link.session().dictionary().serverTime().truncatedTo(ChronoUnit.MICROS), least));
    new MergeRunner(link, now).run(intoLoadTables, any -> List.of(), () -> {});
    written = run(merges, now);
  }

  private Counts run(List<StagedChanges> merges, Instant time) {
    Map<TableName, List<Dictionary.ForeignKey>> inForce =
        hold.schema()
            .foreignKeysInForce(
                merges.stream().map(merge -> merge.destination().table().name()).toList());
    return new MergeRunner(link, time)
        .run(merges, table -> inForce.getOrDefault(table, List.of()), () -> {});
  }

  /** Merges, and compares the result with the source inside the pull's snapshot. */
  public void verify(SnapshotPull pull) {
    merge();
    tables.forEach((source, table) -> verifier.compare(pull, table.source(), destination(source)));
    Set<TableName> keyless =
        verifier.counts().keySet().stream()
            .filter(source -> requireNonNull(tables.get(source)).source().key().isEmpty())
            .collect(toSet());
    if (options.verification() == SyncOptions.Verification.REPAIR && !keyless.isEmpty()) {
      throw new ResetNeededException(keyless, "it differs, and has no key to repair it by");
    }
  }

  /** Commits the changes with their watermark, and returns what was written. */
  public Counts commit(Watermark watermark) {
    merge();
    Map<String, String> changes = hold.landings().ending();
    changes.put(SyncState.WATERMARK, watermark.toString());
    changes.putAll(hold.origins().changes(watermark, tables.keySet()));
    tables.values().stream()
        .map(TargetSchema.Followed::description)
        .filter(known -> known.standing() != SyncedTableState.Status.SYNCED)
        .forEach(known -> changes.putAll(known.with(SyncedTableState.Status.SYNCED).asChange()));
    finish(changes, requireNonNull(now));
    if (!waiting.isEmpty()) {
      hold.landings().dropLeftovers();
    }
    if (options.verification() == SyncOptions.Verification.REPAIR && !verifier.counts().isEmpty()) {
      repair(requireNonNull(now).plus(1, ChronoUnit.MICROS));
    }
    return written;
  }

  // In a transaction of its own, since creating a scratch table commits on Oracle. The lock keeps
  // the target as it was compared.
  private void repair(Instant time) {
    link.writer().begin();
    List<StagedChanges> repairs = verifier.repairs(replaced);
    written = written.plus(run(repairs, time));
    verifier.checkRepairs(repairs);
    finish(new HashMap<>(), time);
  }

  private void finish(Map<String, String> changes, Instant time) {
    if (options.isHistory()) {
      changes.put(SyncState.CLOCK, time.toString());
    }
    hold.state().commit(link, changes);
    link.writer().dropStagingTables();
  }

  public VerificationReport verification() {
    return verifier.report();
  }

  public Map<String, Long> replaced() {
    return replaced;
  }

  public SortedMap<TableName, Counts> differences() {
    return verifier.counts();
  }

  @Override
  public void close() {
    verifier.close();
    link.session().rollback();
    link.writer().dropStagingTables();
  }
}
