package io.deltamark.extract.internal;

import io.deltamark.core.internal.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What the source remembers of a mark that a consumer has committed, to tell its lag.
 *
 * @param fingerprint differs once the table has changed in a way that logs no key
 */
record Standing(String position, Instant takenAt, String fingerprint) {
  static Standing of(Mark mark) {
    return new Standing(
        mark.position(),
        Instant.ofEpochMilli(mark.takenAt()),
        fingerprint(mark.installation(), mark.generation(), mark.shape()));
  }

  static String fingerprint(String installation, long generation, Shape shape) {
    return Shape.hash(
        installation,
        Long.toString(generation),
        shape.storage(),
        shape.triggers(),
        shape.ddl(),
        shape.partitions().toString());
  }

  /** A JSON array of the source and, if the consumer has committed the mark, its standing. */
  static String encode(Mark mark, boolean committed) {
    Standing standing = of(mark);
    return Json.write(
        committed
            ? List.of(mark.source(), standing.position, mark.takenAt(), standing.fingerprint)
            : List.of(mark.source()));
  }

  static Optional<Standing> decode(String text) {
    List<?> parts = Json.array(Json.parse(text));
    return parts.size() == 1
        ? Optional.empty()
        : Optional.of(
            new Standing(
                Json.text(parts.get(1)),
                Instant.ofEpochMilli(Json.number(parts.get(2))),
                Json.text(parts.get(3))));
  }
}
