package io.deltamark.extract.internal;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Registry;
import io.deltamark.core.internal.Session;
import io.deltamark.extract.Lag;
import io.deltamark.extract.PullRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the oldest change after a consumer's position. It opens no snapshot and writes nothing. */
public final class Lags {
  private final Session session;
  private final Registry registry;
  private final SourceReader reader;
  private final Map<TableName, Capture> captures = new HashMap<>();
  private final Map<TableName, String> fingerprints = new HashMap<>();

  public Lags(Session session, Registry registry) {
    this.session = session;
    this.registry = registry;
    this.reader = SourceReader.of(session, registry);
  }

  /** The lag of the request's watermark, in its tables that have a position. */
  public Lag of(PullRequest request) {
    Selection selection = Selection.of(session, registry, request);
    know(selection.involved());
    Lag lag = Lag.NONE;
    for (Capture capture : selection.chosen()) {
      Mark mark = request.since().marks().get(capture.table());
      lag = mark == null ? lag : lag.max(of(capture.table(), Standing.of(mark)));
    }
    return lag;
  }

  /** Reads these healthy captures' tables from the catalog. Others have no exact lag. */
  void know(List<Capture> healthy) {
    healthy.forEach(capture -> captures.put(capture.table(), capture));
    List<Capture> exact = healthy.stream().filter(Lags::logsEveryChange).toList();
    if (!exact.isEmpty()) {
      reader
          .shapes(exact)
          .forEach(
              (table, shape) -> {
                Capture capture = requireNonNull(captures.get(table));
                fingerprints.put(
                    table,
                    Standing.fingerprint(capture.installation(), capture.generation(), shape));
              });
    }
  }

  private static boolean logsEveryChange(Capture capture) {
    return !capture.mode().readsByTime() && !capture.mode().readsWholeTable();
  }

  Lag of(TableName table, Standing standing) {
    Capture capture = captures.get(table);
    Capture driver =
        capture != null && capture.mode().readsThroughParent()
            ? captures.get(capture.parent(session.dialect()))
            : capture;
    if (driver == null
        || !logsEveryChange(driver)
        || !standing.fingerprint().equals(fingerprints.get(table))
        || reader.hasUndatedChange(driver, standing.position())) {
      return since(standing.takenAt(), true);
    }
    return reader
        .oldestLogged(driver, standing.position())
        .map(time -> since(time, false))
        .orElse(Lag.NONE);
  }

  Lag since(Instant time, boolean isUpperBound) {
    Duration age = Duration.between(time, session.dictionary().now());
    return new Lag(age.isNegative() ? Duration.ZERO : age, isUpperBound);
  }
}
