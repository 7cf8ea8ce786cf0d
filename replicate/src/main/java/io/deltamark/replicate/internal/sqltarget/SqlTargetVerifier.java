package io.deltamark.replicate.internal.sqltarget;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.internal.pull.SnapshotPull;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Deletes;
import io.deltamark.replicate.Replacement;
import io.deltamark.replicate.VerificationReport;
import io.deltamark.replicate.internal.diff.ColumnPair;
import io.deltamark.replicate.internal.diff.DiffRelation;
import io.deltamark.replicate.internal.diff.SortedDifferences;
import io.deltamark.replicate.internal.diff.TableComparison;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.merge.ChangeStager;
import io.deltamark.replicate.internal.merge.MergeRunner;
import io.deltamark.replicate.internal.merge.MergeTarget;
import io.deltamark.replicate.internal.merge.StagedChanges;
import io.deltamark.replicate.internal.value.ColumnNames;
import io.deltamark.replicate.internal.value.ValueConverter;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Compares the target, inside the transaction that has merged a pull, with the source inside that
 * pull's snapshot.
 */
public final class SqlTargetVerifier implements AutoCloseable {
  private final EngineSession target;
  private final Map<TableName, Long> unrepaired = new HashMap<>();
  private final AtomicLong replacedValues = new AtomicLong();
  private final SortedMap<TableName, Found> found = new TreeMap<>();

  private record Found(
      MergeTarget destination, SortedDifferences findings, Counts counts, List<String> columns) {}

  public SqlTargetVerifier(EngineSession target) {
    this.target = target;
  }

  public void compare(SnapshotPull pull, PulledTable table, MergeTarget destination) {
    // The pull owns the session, so this link is never closed.
    EngineSession source = new EngineSession(pull.session());
    List<Column> columns =
        table.columns().stream()
            .filter(column -> destination.columns().containsKey(column.name()))
            .toList();
    List<ColumnPair> pairs = columns.stream().map(column -> pair(column, destination)).toList();
    List<Integer> key = table.key().stream().map(ColumnNames.of(columns)::indexOf).toList();
    DiffRelation left =
        new DiffRelation(
            source,
            table.name().toString(),
            pull.rowsOf(table.name()),
            Sql.EMPTY,
            columns,
            List.of(),
            Optional.empty());
    DiffRelation right =
        new DiffRelation(
            target,
            destination.table().name().toString(),
            destination.rows(),
            destination.isCurrentRow(target),
            destination.table().columns(),
            List.of(),
            Optional.empty());
    SortedDifferences findings =
        new TableComparison(left, right, pairs, key, !key.isEmpty(), true, 1)
            .run(destination.keeping().deletes() != Deletes.IGNORE);
    List<String> changed = findings.changedColumns();
    Counts counts = findings.counts();
    if (!changed.isEmpty() && mayBeRespelled(pairs, changed)) {
      counts = asTheTargetCompares(findings, destination);
    }
    if (counts.total() == 0) {
      findings.close();
    } else {
      found.put(
          table.name(),
          new Found(destination, findings, counts, counts.updates() == 0 ? List.of() : changed));
    }
  }

  private boolean mayBeRespelled(List<ColumnPair> pairs, List<String> changed) {
    return !target.writer().stagingTableCommits()
        && pairs.stream()
            .anyMatch(
                pair ->
                    changed.contains(pair.left().name())
                        && pair.left().type().kind() != pair.right().type().kind());
  }

  /** Only the target knows which texts stand for one value of its type, as 1.0 and 1 do. */
  private Counts asTheTargetCompares(SortedDifferences findings, MergeTarget destination) {
    Counts counts = findings.counts();
    long unmet =
        new MergeRunner(target, Instant.EPOCH)
            .countUnapplied(findings.stage(new ChangeStager(target, destination, new HashMap<>())));
    return new Counts(
        counts.inserts(),
        Math.max(0, unmet - counts.inserts() - counts.deletes()),
        counts.deletes());
  }

  /** After the merges of {@link #repairs}, notes the rows that they did not mend. */
  public void checkRepairs(List<StagedChanges> repairs) {
    Iterator<StagedChanges> each = repairs.iterator();
    for (TableName table : found.keySet()) {
      long unmet = new MergeRunner(target, Instant.EPOCH).countUnapplied(each.next());
      if (unmet > 0) {
        unrepaired.put(table, unmet);
      }
    }
  }

  public VerificationReport report() {
    Map<TableName, List<String>> columns = new TreeMap<>();
    found.forEach((table, each) -> columns.put(table, each.columns()));
    return new VerificationReport(columns, replacedValues.get(), new TreeMap<>(unrepaired));
  }

  /** A value that the sync replaces is compared as its replacement. */
  private ColumnPair pair(Column column, MergeTarget destination) {
    Column held = requireNonNull(destination.columns().get(column.name()));
    Replacement rule = destination.rules().get(column.name());
    ColumnPair plain = ColumnPair.of(column, held);
    return rule == null
        ? plain
        : plain.withReplacement(
            new ValueConverter(column, held, target.types()),
            rule,
            replacedValues::incrementAndGet);
  }

  public SortedMap<TableName, Counts> counts() {
    SortedMap<TableName, Counts> counts = new TreeMap<>();
    found.forEach((table, each) -> counts.put(table, each.counts()));
    return counts;
  }

  public List<StagedChanges> repairs(Map<String, Long> replaced) {
    return found.values().stream()
        .map(each -> each.findings().stage(new ChangeStager(target, each.destination(), replaced)))
        .toList();
  }

  @Override
  public void close() {
    found.values().forEach(each -> each.findings().close());
  }
}
