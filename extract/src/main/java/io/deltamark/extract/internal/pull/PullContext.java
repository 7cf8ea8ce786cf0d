package io.deltamark.extract.internal.pull;

import static java.util.stream.Collectors.toSet;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.consumer.ConsumerTable;
import io.deltamark.extract.internal.selection.CaptureHealth;
import io.deltamark.extract.internal.selection.CaptureSelection;
import io.deltamark.extract.internal.selection.CapturedTable;
import io.deltamark.extract.internal.selection.ColumnExclusions;
import io.deltamark.extract.internal.source.SourceIdentity;
import io.deltamark.extract.internal.source.SourceSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** An open snapshot with the tables that a request chose, as it shows them. */
public record PullContext(
    Session session,
    CaptureSelection selection,
    SourceSnapshot snapshot,
    ConsumerTable consumers,
    MarkValidator check,
    List<CapturedTable> tables,
    Consumer<SourceIdentity> admission)
    implements AutoCloseable {

  /** A plan with no table yet. */
  public PullPlan emptyPlan(PullRequest request) {
    return new PullPlan(session, request, snapshot, check);
  }

  /** Plans all tables, or refuses a watermark that no longer applies. */
  PullPlan plan(PullRequest request) {
    return plan(request, Set.of());
  }

  /** The same, where the marks of some tables are those of an unfinished load. */
  public PullPlan plan(PullRequest request, Set<TableName> loading) {
    ColumnExclusions.requireAllMatched(tables);
    PullPlan plan = emptyPlan(request);
    SortedMap<TableName, String> stale = PullOpener.uninstalledCauses(selection);
    for (CapturedTable table : tables) {
      plan.add(table).ifPresent(cause -> stale.put(table.name(), cause));
    }
    if (!stale.isEmpty() && !request.resync()) {
      throw CaptureHealth.needsResync(stale);
    }
    admission.accept(identity(plan));
    recordConsumer(request, plan, loading);
    return plan;
  }

  private SourceIdentity identity(PullPlan plan) {
    Set<TableName> unmatched = new TreeSet<>(selection.uninstalled());
    unmatched.addAll(plan.tablesWithoutValidMark());
    SourceSnapshot.Location place = snapshot.location();
    return new SourceIdentity(
        place.server(),
        place.name(),
        selection.registered().stream().map(Capture::installation).collect(toSet()),
        tables.stream().map(CapturedTable::name).collect(toSet()),
        unmatched,
        place.mayHaveMade());
  }

  public void recordConsumer(PullRequest request, PullPlan plan, Set<TableName> loading) {
    request.consumer().ifPresent(name -> plan.recordConsumer(name, consumers, loading));
  }

  /** Creates the pull for a plan. The pull then owns the snapshot and the session. */
  public SnapshotPull toPull(PullRequest request, PullPlan plan) {
    Map<TableName, Mark> kept = new HashMap<>(request.since().marks());
    selection.uninstalled().forEach(kept::remove);
    return new SnapshotPull(
        session,
        snapshot,
        tables,
        plan.tables(),
        plan.queries(),
        position -> {
          kept.putAll(plan.marksAt(position));
          return Watermark.of(kept);
        });
  }

  /** Ends the snapshot with no row read, and returns the marks of a plan's tables at it. */
  public Map<TableName, Mark> finishWithoutReading(PullPlan plan) {
    snapshot.beforeReads(true);
    return plan.marksAt(snapshot.finish());
  }

  @Override
  public void close() {
    snapshot.close();
    session.close();
  }
}
