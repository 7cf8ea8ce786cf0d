package io.deltamark.extract.internal;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Finding;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Session;
import io.deltamark.extract.PullRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads the chosen captures' tables from the catalog, as a snapshot shows them. */
final class CapturedTables {
  private CapturedTables() {}

  static List<CapturedTable> read(
      Session session, Selection selection, Snapshot snapshot, PullRequest request) {
    List<Capture> involved = selection.involved();
    Map<TableName, Table> tables = requireHealthy(session, involved);
    Map<TableName, Shape> shapes = snapshot.shapes(involved);
    BiFunction<Capture, @Nullable CapturedTable, CapturedTable> described =
        (capture, parent) ->
            new CapturedTable(
                capture,
                requireNonNull(tables.get(capture.table())),
                requireNonNull(shapes.get(capture.table())),
                parent,
                List.of());
    List<CapturedTable> chosen = new ArrayList<>();
    for (Capture capture : selection.chosen()) {
      Capture parent = selection.parents().get(capture.table());
      chosen.add(described.apply(capture, parent == null ? null : described.apply(parent, null)));
    }
    return chosen;
  }

  static Map<TableName, Table> requireHealthy(Session session, List<Capture> captures) {
    Map<TableName, Table> tables =
        session.dictionary().describe(captures.stream().map(Capture::table).toList());
    Map<TableName, Finding> problems = Health.problems(session, captures, tables);
    if (!problems.isEmpty()) {
      throw Health.stale(problems.values());
    }
    return tables;
  }
}
