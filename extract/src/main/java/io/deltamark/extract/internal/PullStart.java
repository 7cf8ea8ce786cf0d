package io.deltamark.extract.internal;

import static java.util.stream.Collectors.toSet;

import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Backoff;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Registry;
import io.deltamark.core.internal.Session;
import io.deltamark.core.internal.TableMatcher;
import io.deltamark.extract.PullRequest;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens a snapshot, checks that the watermark applies in it, and plans a pull's queries. */
public final class PullStart {

  private final Session session;
  private final PullRequest request;
  private final Consumer<SourceIdentity> admission;

  /** Takes the session over: the pull closes it, and so does a failure to start. */
  public PullStart(Session session, PullRequest request) {
    this(session, request, any -> {});
  }

  /** {@code admission} is shown the source once the watermark is checked, and may refuse it. */
  public PullStart(Session session, PullRequest request, Consumer<SourceIdentity> admission) {
    this.session = session;
    this.request = request;
    this.admission = admission;
  }

  /** Those of the request's tables that a selector chooses. Takes the session over. */
  public static Set<TableName> among(Session session, PullRequest request, TableSelector tables) {
    try (session) {
      Set<TableName> chosen =
          Selection.of(session, Registry.locate(session, request.tables()), request)
              .chosen()
              .stream()
              .map(Capture::table)
              .collect(toSet());
      return TableMatcher.of(
              session.dialect(), session.dictionary().searchPath(), chosen, "pulled table")
          .select(tables);
    }
  }

  public SnapshotPull start() {
    return start(opening -> opening.pull(request, opening.plan(request)));
  }

  /** Opens the snapshot for work that, unless it fails, closes the opening or hands it on. */
  <T> T start(Function<Opening, T> work) {
    T pull = null;
    try {
      Registry registry = Registry.locate(session, request.tables());
      SourceReader reader = SourceReader.of(session, registry);
      Backoff backoff = Backoff.forLocks();
      while (pull == null) {
        try {
          pull =
              backoff
                  .throughContention(session, () -> attempt(registry, reader, work))
                  .orElse(null);
        } catch (FailureException e) {
          throw session.trouble(e) == Dialect.Trouble.MISSING_OBJECT ? diagnose(registry, e) : e;
        }
      }
      return pull;
    } finally {
      if (pull == null) {
        session.close();
      }
    }
  }

  /** Empty if an install changed the registry between choosing tables and the snapshot. */
  private <T> Optional<T> attempt(
      Registry registry, SourceReader reader, Function<Opening, T> work) {
    Selection selection = Selection.of(session, registry, request);
    if (selection.chosen().isEmpty()) {
      throw request.resync()
          ? Selection.nothingCaptured(registry)
          : Health.outdated(uninstalled(selection));
    }
    Snapshot snapshot = reader.snapshot(selection.involved());
    Optional<T> pull = Optional.empty();
    try {
      Optional<Selection> current =
          selection.registered().isEmpty()
              ? Optional.of(selection)
              : selection.refreshed(registry.read());
      pull = current.map(same -> work.apply(opening(same, snapshot, reader, registry)));
      return pull;
    } catch (FailureException e) {
      throw snapshot.explain(e);
    } finally {
      if (pull.isEmpty()) {
        snapshot.close();
      }
    }
  }

  private Opening opening(
      Selection selection, Snapshot snapshot, SourceReader reader, Registry registry) {
    Consumers consumers = new Consumers(session, registry);
    return new Opening(
        session,
        selection,
        snapshot,
        consumers,
        new MarkCheck(reader, snapshot, consumers),
        CapturedTables.read(session, selection, snapshot, request),
        admission);
  }

  private FailureException diagnose(Registry registry, FailureException missingObject) {
    session.rollback();
    CapturedTables.requireHealthy(session, Selection.of(session, registry, request).involved());
    // All is there now, so an install or a migration was under way.
    return FailureException.passing(
        missingObject.object(), missingObject.problem(), "Try again", missingObject.getCause());
  }

  static SortedMap<TableName, String> uninstalled(Selection selection) {
    SortedMap<TableName, String> causes = new TreeMap<>();
    selection
        .uninstalled()
        .forEach(
            table ->
                causes.put(
                    table,
                    "it is in the watermark but has no capture now, or this is another database"));
    return causes;
  }
}
