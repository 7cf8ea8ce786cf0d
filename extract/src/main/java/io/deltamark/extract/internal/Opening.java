package io.deltamark.extract.internal;

import static java.util.stream.Collectors.toSet;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Session;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** An open snapshot with the tables that a request chose, as it shows them. */
record Opening(
    Session session,
    Selection selection,
    Snapshot snapshot,
    Consumers consumers,
    MarkCheck check,
    List<CapturedTable> tables,
    Consumer<SourceIdentity> admission)
    implements AutoCloseable {

  /** A plan with no table yet. */
  PullPlan newPlan(PullRequest request) {
    return new PullPlan(session, request, snapshot, check);
  }

  /** Plans all tables, or refuses a watermark that no longer applies. */
  PullPlan plan(PullRequest request) {
    return plan(request, Set.of());
  }

  /** The same, where the marks of some tables are those of an unfinished load. */
  PullPlan plan(PullRequest request, Set<TableName> loading) {
    Exclusions.requireUsed(tables);
    PullPlan plan = newPlan(request);
    SortedMap<TableName, String> stale = PullStart.uninstalled(selection);
    for (CapturedTable table : tables) {
      plan.add(table).ifPresent(cause -> stale.put(table.name(), cause));
    }
    if (!stale.isEmpty() && !request.resync()) {
      throw Health.outdated(stale);
    }
    admission.accept(identity(plan));
    recordConsumer(request, plan, loading);
    return plan;
  }

  private SourceIdentity identity(PullPlan plan) {
    Set<TableName> unmatched = new TreeSet<>(selection.uninstalled());
    unmatched.addAll(plan.unmatched());
    Snapshot.Place place = snapshot.place();
    return new SourceIdentity(
        place.server(),
        place.name(),
        selection.registered().stream().map(Capture::installation).collect(toSet()),
        tables.stream().map(CapturedTable::name).collect(toSet()),
        unmatched,
        place.mayHaveMade());
  }

  void recordConsumer(PullRequest request, PullPlan plan, Set<TableName> loading) {
    request.consumer().ifPresent(name -> plan.recordConsumer(name, consumers, loading));
  }

  /** Hands the snapshot and its session over to the pull of a plan. */
  SnapshotPull pull(PullRequest request, PullPlan plan) {
    Map<TableName, Mark> kept = new HashMap<>(request.since().marks());
    selection.uninstalled().forEach(kept::remove);
    return new SnapshotPull(
        session,
        snapshot,
        tables,
        plan.tables(),
        plan.reads(),
        position -> {
          kept.putAll(plan.marks(position));
          return Watermark.of(kept);
        });
  }

  /** Ends the snapshot with no row read, and returns the marks of a plan's tables at it. */
  Map<TableName, Mark> marksAtFinish(PullPlan plan) {
    snapshot.beforeReads(true);
    return plan.marks(snapshot.finish());
  }

  @Override
  public void close() {
    snapshot.close();
    session.close();
  }
}
