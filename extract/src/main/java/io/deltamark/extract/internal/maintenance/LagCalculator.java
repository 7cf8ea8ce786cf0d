package io.deltamark.extract.internal.maintenance;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.Lag;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.TableShape;
import io.deltamark.extract.internal.consumer.CommittedPosition;
import io.deltamark.extract.internal.reading.ChangeReader;
import io.deltamark.extract.internal.selection.CaptureSelection;
import io.deltamark.extract.internal.source.SourceReader;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the oldest change after a consumer's position. It opens no snapshot and writes nothing. */
public final class LagCalculator {
  private final Session session;
  private final Registry registry;
  private final SourceReader reader;
  private final Map<TableName, Capture> captures = new HashMap<>();
  private final Map<TableName, TableShape> shapes = new HashMap<>();

  public LagCalculator(Session session, Registry registry) {
    this.session = session;
    this.registry = registry;
    this.reader = SourceReader.of(session, registry);
  }

  /** The lag of the request's watermark, in its tables that have a position. */
  public Lag lagOf(PullRequest request) {
    CaptureSelection selection = CaptureSelection.of(session, registry, request);
    loadCaptures(selection.withParents());
    Lag lag = Lag.NONE;
    for (Capture capture : selection.chosen()) {
      Mark mark = request.since().marks().get(capture.table());
      lag = mark == null ? lag : lag.max(lagOf(capture.table(), CommittedPosition.of(mark)));
    }
    return lag;
  }

  /** Reads these healthy captures' shapes. Other tables get only an upper bound on their lag. */
  void loadCaptures(List<Capture> healthy) {
    healthy.forEach(capture -> captures.put(capture.table(), capture));
    List<Capture> exact =
        healthy.stream().filter(capture -> ChangeReader.of(capture).canMeasureLag()).toList();
    if (!exact.isEmpty()) {
      shapes.putAll(reader.readShapes(exact));
    }
  }

  Lag lagOf(TableName table, CommittedPosition committed) {
    Capture tracked = CaptureSelection.tracked(captures, table, session.dialect()).orElse(null);
    TableShape shape = shapes.get(table);
    if (tracked == null
        || !ChangeReader.of(tracked).canMeasureLag()
        || shape == null
        || !committed.matches(requireNonNull(captures.get(table)), shape)
        || ChangeReader.of(tracked).hasUndatedChange(reader, tracked, committed.position())) {
      return lagSince(committed.takenAt(), true);
    }
    return reader
        .oldestLoggedAt(tracked, committed.position())
        .map(time -> lagSince(time, false))
        .orElse(Lag.NONE);
  }

  Lag lagSince(Instant time, boolean isUpperBound) {
    Duration age = Duration.between(time, session.dictionary().serverTime());
    return new Lag(age.isNegative() ? Duration.ZERO : age, isUpperBound);
  }
}
