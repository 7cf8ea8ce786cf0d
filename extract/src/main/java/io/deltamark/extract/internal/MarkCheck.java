package io.deltamark.extract.internal;

import io.deltamark.core.internal.Capture;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Decides whether a table's mark still applies in a snapshot. */
final class MarkCheck {
  private static final String RESTORED =
      "the database was restored, cloned, upgraded (as by pg_upgrade) or failed over since the watermark, or is another one";

  private final SourceReader reader;
  private final Snapshot snapshot;
  private final Consumers consumers;
  private final Map<String, Optional<String>> disproofs = new HashMap<>();

  MarkCheck(SourceReader reader, Snapshot snapshot, Consumers consumers) {
    this.reader = reader;
    this.snapshot = snapshot;
    this.consumers = consumers;
  }

  /** Why going on from the mark could lose changes, if it could. */
  Optional<String> whyStale(Capture capture, Mark mark) {
    if (!mark.installation().equals(capture.installation())) {
      return Optional.of(
          "its capture was installed anew since the watermark, or this is another database");
    }
    if (!snapshot.isSource(capture, mark.source())) {
      return Optional.of(RESTORED);
    }
    Optional<String> disproof = disproofs.computeIfAbsent(mark.position(), snapshot::disproves);
    if (disproof.isPresent()) {
      return disproof.map(evidence -> RESTORED + " (" + evidence + ")");
    }
    if (!mark.consumer().isEmpty()
        && consumers.token(mark.consumer(), capture.table()) < mark.token()) {
      return Optional.of(RESTORED + " (the row of consumer " + mark.consumer() + " went back)");
    }
    return Optional.empty();
  }

  /** Whether audit rows that a pull from the mark needs are gone. */
  boolean needsPurgedRows(CapturedTable table, Mark mark) {
    Capture driver = table.driver().capture();
    return driver.hasKeyLog() && reader.neededFrom(mark.position()) <= snapshot.purgeFloor(driver);
  }
}
