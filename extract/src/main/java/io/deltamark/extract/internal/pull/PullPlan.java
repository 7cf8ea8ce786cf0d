package io.deltamark.extract.internal.pull;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.deltamark.core.PartitionDropPolicy;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.ListSlices;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.TableShape;
import io.deltamark.extract.internal.consumer.ConsumerTable;
import io.deltamark.extract.internal.reading.ChangeQuery;
import io.deltamark.extract.internal.reading.PlannedQuery;
import io.deltamark.extract.internal.reading.TableQueryBuilder;
import io.deltamark.extract.internal.selection.CapturedTable;
import io.deltamark.extract.internal.source.ExistenceProbes;
import io.deltamark.extract.internal.source.SourceSnapshot;
import io.deltamark.extract.internal.watermark.ShapeChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides, table by table, what a pull sends and what its watermark will say. */
public final class PullPlan {
  private static final int TABLES_PER_RECORD = 50;

  private final Session session;
  private final PullRequest request;
  private final SourceSnapshot snapshot;
  private final MarkValidator check;
  private final List<TablePlan> entries = new ArrayList<>();
  private final Map<TableName, List<PlannedQuery>> reads = new LinkedHashMap<>();
  private boolean anythingNew;
  private long token;

  /** A table with the mark that it goes on from; null if its own does not apply. */
  private record TablePlan(
      CapturedTable table, PulledTable pulled, TableShape shape, @Nullable Mark valid) {}

  PullPlan(Session session, PullRequest request, SourceSnapshot snapshot, MarkValidator check) {
    this.session = session;
    this.request = request;
    this.snapshot = snapshot;
    this.check = check;
  }

  /** Plans a table. Returns why its mark no longer applies, in which case a reset was planned. */
  public Optional<String> add(CapturedTable table) {
    TableShape shape = table.watermarkShape();
    Mark mark = request.since().marks().get(table.name());
    if (mark == null || table.capture().mode().readsWholeTable()) {
      reset(
          table,
          shape,
          null,
          mark == null ? PulledTable.FIRST_PULL : "it is captured in full mode");
      return Optional.empty();
    }
    Optional<String> stale = check.findStaleCause(table.capture(), mark);
    ShapeChange change = ShapeChange.between(mark.shape(), shape);
    PartitionDropPolicy policy = table.capture().options().onPartitionDrop();
    Optional<String> reset = resetCause(table, mark, change, policy);
    if (stale.isEmpty() && change.lostPartition() && policy == PartitionDropPolicy.STOP) {
      stale = Optional.of("a partition was dropped or detached, and on-partition-drop is stop");
    }
    // A table that is sent whole needs no audit rows.
    if (stale.isEmpty() && reset.isEmpty() && check.needsPurgedRows(table, mark)) {
      stale = Optional.of("audit rows that the watermark needs were purged");
    }
    if (stale.isPresent() || reset.isPresent()) {
      reset(table, shape, stale.isPresent() ? null : mark, stale.or(() -> reset).orElseThrow());
    } else {
      follow(table, shape, mark, change);
    }
    return stale;
  }

  private Optional<String> resetCause(
      CapturedTable table, Mark mark, ShapeChange change, PartitionDropPolicy policy) {
    if (request.resets().contains(table.name())) {
      return Optional.of("a reset was asked for, or an unfinished pull had begun one");
    }
    if (mark.generation() != table.capture().generation()) {
      return Optional.of("its capture was repaired, resumed or changed");
    }
    boolean lost = change.lostPartition() && policy == PartitionDropPolicy.RESET;
    return change
        .resetCause()
        .or(() -> lost ? Optional.of("a partition was dropped or detached") : Optional.empty());
  }

  private void reset(CapturedTable table, TableShape shape, @Nullable Mark valid, String cause) {
    PulledTable pulled = pulled(table, Optional.of(cause), snapshot.estimatedRows(table.name()));
    entries.add(new TablePlan(table, pulled, shape, valid));
    reads.put(table.name(), tableReads(table, pulled).wholeTable());
    anythingNew = true;
  }

  private void follow(CapturedTable table, TableShape shape, Mark mark, ShapeChange change) {
    PulledTable pulled = pulled(table, Optional.empty(), 0);
    entries.add(new TablePlan(table, pulled, shape, mark));
    if (!snapshot.unchangedSince(mark.position()) || !change.addedColumns().isEmpty()) {
      reads.put(table.name(), tableReads(table, pulled).since(mark, change));
      anythingNew = true;
    }
  }

  private TableQueryBuilder tableReads(CapturedTable table, PulledTable pulled) {
    return new TableQueryBuilder(
        session.dialect(), snapshot.syntax(), table, pulled, request.keysOnly());
  }

  private static PulledTable pulled(CapturedTable table, Optional<String> resetCause, long rows) {
    Capture capture = table.capture();
    return new PulledTable(
        table.name(), capture.mode().id(), table.columns(), capture.key(), resetCause, rows);
  }

  /** The tables for which it has no mark to go on from. */
  Set<TableName> tablesWithoutValidMark() {
    return entries.stream()
        .filter(entry -> entry.valid() == null)
        .map(entry -> entry.table().name())
        .collect(toSet());
  }

  /**
   * Records where the consumer starts from; for a table with no such mark, this snapshot.
   *
   * @param loading the tables whose marks are those of an unfinished load
   */
  void recordConsumer(String name, ConsumerTable consumers, Set<TableName> loading) {
    Set<TableName> uncommitted = new HashSet<>(loading);
    Map<TableName, Mark> starts = new TreeMap<>();
    for (TablePlan entry : entries) {
      if (entry.valid() == null) {
        uncommitted.add(entry.table().name());
      }
      if (entry.table().trackedTable().capture().hasKeyLog()) {
        starts.put(
            entry.table().name(),
            entry.valid() != null ? entry.valid() : mark(entry, snapshot.position()));
      }
    }
    if (!starts.isEmpty()) {
      if (snapshot.isOnStandby()) {
        throw new RefusedException(
            "consumer " + name,
            "a standby cannot record it",
            "Pull without --consumer, and run `deltamark ack` on the primary");
      }
      // In slices, since the watch for DDL needs its turns on that connection.
      long next =
          session.onSideConnection(
              writer -> consumers.withSession(writer).nextToken(name, snapshot.time()));
      for (List<TableName> some : ListSlices.of(List.copyOf(starts.keySet()), TABLES_PER_RECORD)) {
        session.onSideConnection(
            writer ->
                consumers
                    .withSession(writer)
                    .recordHold(name, Watermark.of(starts).only(some).marks(), uncommitted, next));
      }
      token = next;
    }
  }

  public List<PulledTable> tables() {
    return entries.stream().map(TablePlan::pulled).toList();
  }

  /** The queries that may give something, in order. */
  List<ChangeQuery> queries() {
    snapshot.beforeReads(anythingNew);
    Set<Sql> found = new HashSet<>();
    Set<TableName> together = new LinkedHashSet<>();
    for (TableName table : reads.keySet()) {
      together.add(table);
      if (!snapshot.fitsOneQuery(together)) {
        together.remove(table);
        found.addAll(probe(together));
        together = new LinkedHashSet<>(Set.of(table));
      }
    }
    found.addAll(probe(together));
    return reads.values().stream()
        .flatMap(List::stream)
        .filter(read -> read.probes().isEmpty() || read.probes().stream().anyMatch(found::contains))
        .map(read -> read.write().get())
        .toList();
  }

  private Set<Sql> probe(Set<TableName> tables) {
    List<Sql> probes =
        tables.stream()
            .flatMap(table -> requireNonNull(reads.get(table)).stream())
            .flatMap(read -> read.probes().stream())
            .toList();
    if (!probes.isEmpty()) {
      snapshot.beforeQuery(tables);
    }
    return ExistenceProbes.nonEmpty(session, snapshot.syntax(), probes);
  }

  public Map<TableName, Mark> marksAt(String position) {
    Map<TableName, Mark> marks = new HashMap<>();
    entries.forEach(entry -> marks.put(entry.table().name(), mark(entry, position)));
    return marks;
  }

  private Mark mark(TablePlan entry, String position) {
    CapturedTable table = entry.table();
    Capture driver = table.trackedTable().capture();
    Mark before = entry.valid();
    boolean recorded = token != 0 && driver.hasKeyLog();
    long clock =
        driver.mode().readsByTime()
            ? snapshot.heldBackTime().minus(request.overlap()).toEpochMilli() * 1000
            : 0;
    return new Mark(
        snapshot.sourceId(table.capture()),
        table.capture().installation(),
        table.capture().generation(),
        position,
        snapshot.time().toEpochMilli(),
        clock,
        recorded ? request.consumer().orElseThrow() : before == null ? "" : before.consumer(),
        recorded ? token : before == null ? 0 : before.token(),
        entry.shape());
  }
}
