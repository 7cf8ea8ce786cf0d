package io.deltamark.extract.internal.pull;

import io.deltamark.core.internal.capture.Capture;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.consumer.ConsumerTable;
import io.deltamark.extract.internal.selection.CapturedTable;
import io.deltamark.extract.internal.source.SourceReader;
import io.deltamark.extract.internal.source.SourceSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Decides whether a table's mark still applies in a snapshot. */
public final class MarkValidator {
  private static final String RESTORED =
      "the database was restored, cloned, upgraded (as by pg_upgrade) or failed over since the watermark, or is another one";

  private final SourceReader reader;
  private final SourceSnapshot snapshot;
  private final ConsumerTable consumers;
  private final Map<String, Optional<String>> evidenceByPosition = new HashMap<>();

  public MarkValidator(SourceReader reader, SourceSnapshot snapshot, ConsumerTable consumers) {
    this.reader = reader;
    this.snapshot = snapshot;
    this.consumers = consumers;
  }

  /** Why continuing from the mark could lose changes; empty if it is safe. */
  public Optional<String> findStaleCause(Capture capture, Mark mark) {
    if (!mark.installation().equals(capture.installation())) {
      return Optional.of(
          "its capture was installed anew since the watermark, or this is another database");
    }
    if (!snapshot.isSameSource(capture, mark.source())) {
      return Optional.of(RESTORED);
    }
    Optional<String> disproof =
        evidenceByPosition.computeIfAbsent(mark.position(), snapshot::findRestoreEvidence);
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
    Capture tracked = table.trackedTable().capture();
    return tracked.hasKeyLog()
        && reader.firstNeededId(mark.position()) <= snapshot.purgeFloor(tracked);
  }
}
