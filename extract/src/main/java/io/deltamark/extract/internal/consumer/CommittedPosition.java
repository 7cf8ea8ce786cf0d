package io.deltamark.extract.internal.consumer;

import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.text.Json;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.TableShape;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What the source stores of a mark that a consumer has committed, to calculate its lag.
 *
 * @param fingerprint differs once the table has changed in a way that logs no key
 */
public record CommittedPosition(String position, Instant takenAt, String fingerprint) {
  public static CommittedPosition of(Mark mark) {
    return new CommittedPosition(
        mark.position(),
        Instant.ofEpochMilli(mark.takenAt()),
        fingerprint(mark.installation(), mark.generation(), mark.shape()));
  }

  /** Whether the capture and the table are still as they were at this position. */
  public boolean matches(Capture capture, TableShape shape) {
    return fingerprint.equals(fingerprint(capture.installation(), capture.generation(), shape));
  }

  private static String fingerprint(String installation, long generation, TableShape shape) {
    return TableShape.hash(
        installation,
        Long.toString(generation),
        shape.storage(),
        shape.triggers(),
        shape.ddl(),
        shape.partitions().toString());
  }

  /** Encodes a JSON array of the source id and, if the mark is committed, this record's fields. */
  static String encode(Mark mark, boolean committed) {
    CommittedPosition value = of(mark);
    return Json.write(
        committed
            ? List.of(mark.source(), value.position, mark.takenAt(), value.fingerprint)
            : List.of(mark.source()));
  }

  static Optional<CommittedPosition> decode(String text) {
    List<?> parts = Json.array(Json.parse(text));
    return parts.size() == 1
        ? Optional.empty()
        : Optional.of(
            new CommittedPosition(
                Json.text(parts.get(1)),
                Instant.ofEpochMilli(Json.number(parts.get(2))),
                Json.text(parts.get(3))));
  }
}
