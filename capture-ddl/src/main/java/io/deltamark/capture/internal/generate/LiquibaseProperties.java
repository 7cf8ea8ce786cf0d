package io.deltamark.capture.internal.generate;

import static java.util.Objects.requireNonNull;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.core.internal.values.StableHash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Liquibase properties of a changelog. DDL is written with a plain stand-in for each, which
 * passes through any quoting unchanged and becomes <code>${property}</code> at the end.
 */
final class LiquibaseProperties {
  /** A value is used in identifiers and in literals, so it must need no escaping in either. */
  private static final Pattern SAFE = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_#-]*");

  private static final Pattern STAND_IN = Pattern.compile("dmp[0-9a-f]{16}");

  private final boolean enabled;
  private final Map<String, String> defaults;
  private final Map<String, String> byStandIn = new HashMap<>();

  LiquibaseProperties(boolean enabled, Map<String, String> earlier) {
    this.enabled = enabled;
    this.defaults = new TreeMap<>(earlier);
  }

  /** The stand-in for a name, whose property is {@code deltamark.kind}, or that with a number. */
  String standIn(String kind, String value) {
    if (!enabled || !SAFE.matcher(value).matches()) {
      return value;
    }
    String property = "deltamark." + kind;
    for (int n = 2; !defaults.computeIfAbsent(property, unused -> value).equals(value); n++) {
      property = "deltamark." + kind + "." + n;
    }
    String standIn = "dmp" + StableHash.hex(16, List.of(kind, value));
    byStandIn.put(standIn, property);
    return standIn;
  }

  /** Each property with the value that it has unless the team gives another. */
  Map<String, String> defaults() {
    return defaults;
  }

  ChangeSet replaceStandIns(ChangeSet changeSet) {
    return changeSet
        .withSql(text -> replace(text, property -> "${" + property + "}"))
        .withComment(
            replace(changeSet.comment(), property -> requireNonNull(defaults.get(property))));
  }

  private String replace(String text, UnaryOperator<String> replacement) {
    return STAND_IN
        .matcher(text)
        .replaceAll(
            match -> {
              String property = byStandIn.get(match.group());
              return Matcher.quoteReplacement(
                  property == null ? match.group() : replacement.apply(property));
            });
  }
}
