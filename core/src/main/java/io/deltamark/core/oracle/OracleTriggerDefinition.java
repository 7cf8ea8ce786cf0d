package io.deltamark.core.oracle;

import io.deltamark.core.internal.values.StableHash;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A row trigger as {@code ALL_TRIGGERS} shows it. Unlike {@code ALL_SOURCE}, that view is open to
 * anyone with a grant on the table.
 *
 * @param timing such as {@code AFTER EACH ROW}
 * @param events such as {@code UPDATE OR DELETE}
 * @param condition the WHEN clause; empty if there is none
 */
public record OracleTriggerDefinition(
    String name, String timing, String events, String condition, String body) {
  /**
   * The registry's hash of a capture's triggers. The layout of a body does not count, nor the name
   * of the home schema; a body that writes to another schema, as in a copy, does.
   */
  public static String hash(List<OracleTriggerDefinition> triggers, String home) {
    return StableHash.hex(
        32,
        triggers.stream()
            .sorted(Comparator.comparing(OracleTriggerDefinition::name))
            .flatMap(t -> Stream.of(t.name, t.timing, t.events, t.condition, t.body))
            .map(part -> part.replace('"' + home + "\".", "").replaceAll("[\\s\\p{Cntrl}]", ""))
            .toList());
  }
}
