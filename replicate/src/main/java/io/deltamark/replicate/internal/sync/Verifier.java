package io.deltamark.replicate.internal.sync;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Sql;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.internal.SnapshotPull;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Deletes;
import io.deltamark.replicate.Replacement;
import io.deltamark.replicate.VerificationReport;
import io.deltamark.replicate.internal.Link;
import io.deltamark.replicate.internal.Names;
import io.deltamark.replicate.internal.diff.Comparison;
import io.deltamark.replicate.internal.diff.Findings;
import io.deltamark.replicate.internal.diff.Pair;
import io.deltamark.replicate.internal.diff.Relation;
import io.deltamark.replicate.internal.write.Destination;
import io.deltamark.replicate.internal.write.Merge;
import io.deltamark.replicate.internal.write.Merger;
import io.deltamark.replicate.internal.write.Staging;
import io.deltamark.replicate.internal.write.ValueFit;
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
final class Verifier implements AutoCloseable {
  private final Link target;
  private final Map<TableName, Long> unrepaired = new HashMap<>();
  private final AtomicLong replacedValues = new AtomicLong();
  private final SortedMap<TableName, Found> found = new TreeMap<>();

  private record Found(
      Destination destination, Findings findings, Counts counts, List<String> columns) {}

  Verifier(Link target) {
    this.target = target;
  }

  void compare(SnapshotPull pull, PulledTable table, Destination destination) {
    // The pull owns the session, so this link is never closed.
    Link source = new Link(pull.session());
    List<Column> columns =
        table.columns().stream()
            .filter(column -> destination.columns().containsKey(column.name()))
            .toList();
    List<Pair> pairs = columns.stream().map(column -> pair(column, destination)).toList();
    List<Integer> key = table.key().stream().map(Names.of(columns)::indexOf).toList();
    Relation left =
        new Relation(
            source,
            table.name().toString(),
            pull.rowsOf(table.name()),
            Sql.EMPTY,
            columns,
            List.of(),
            Optional.empty());
    Relation right =
        new Relation(
            target,
            destination.table().name().toString(),
            destination.rows(),
            destination.current(target),
            destination.table().columns(),
            List.of(),
            Optional.empty());
    Findings findings =
        new Comparison(left, right, pairs, key, !key.isEmpty(), true, 1)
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

  private boolean mayBeRespelled(List<Pair> pairs, List<String> changed) {
    return !target.writes().scratchCommits()
        && pairs.stream()
            .anyMatch(
                pair ->
                    changed.contains(pair.left().name())
                        && pair.left().type().kind() != pair.right().type().kind());
  }

  /** Only the target knows which texts stand for one value of its type, as 1.0 and 1 do. */
  private Counts asTheTargetCompares(Findings findings, Destination destination) {
    Counts counts = findings.counts();
    long unmet =
        new Merger(target, Instant.EPOCH)
            .unmet(findings.stage(new Staging(target, destination, new HashMap<>())));
    return new Counts(
        counts.inserts(),
        Math.max(0, unmet - counts.inserts() - counts.deletes()),
        counts.deletes());
  }

  /** After the merges of {@link #repairs}, notes the rows that they did not mend. */
  void checkRepairs(List<Merge> repairs) {
    Iterator<Merge> each = repairs.iterator();
    for (TableName table : found.keySet()) {
      long unmet = new Merger(target, Instant.EPOCH).unmet(each.next());
      if (unmet > 0) {
        unrepaired.put(table, unmet);
      }
    }
  }

  VerificationReport report() {
    Map<TableName, List<String>> columns = new TreeMap<>();
    found.forEach((table, each) -> columns.put(table, each.columns()));
    return new VerificationReport(columns, replacedValues.get(), new TreeMap<>(unrepaired));
  }

  /** A value that the sync replaces is compared as its replacement. */
  private Pair pair(Column column, Destination destination) {
    Column held = requireNonNull(destination.columns().get(column.name()));
    Replacement rule = destination.rules().get(column.name());
    Pair plain = Pair.of(column, held);
    return rule == null
        ? plain
        : plain.replacing(
            new ValueFit(column, held, target.types()), rule, replacedValues::incrementAndGet);
  }

  SortedMap<TableName, Counts> counts() {
    SortedMap<TableName, Counts> counts = new TreeMap<>();
    found.forEach((table, each) -> counts.put(table, each.counts()));
    return counts;
  }

  List<Merge> repairs(Map<String, Long> replaced) {
    return found.values().stream()
        .map(each -> each.findings().stage(new Staging(target, each.destination(), replaced)))
        .toList();
  }

  @Override
  public void close() {
    found.values().forEach(each -> each.findings().close());
  }
}
