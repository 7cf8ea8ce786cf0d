package io.deltamark.connect;

import static java.util.stream.Collectors.joining;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Names topics and schemas. */
final class TopicNames {
  private static final int LONGEST = 249;

  private TopicNames() {}

  static String checkPrefix(String prefix) {
    if (!prefix.matches("[A-Za-z0-9._-]{1,100}")) {
      throw new RefusedException(
          "prefix",
          "it cannot start a topic's name",
          "Use up to 100 letters, digits, dots, dashes and underscores");
    }
    return prefix;
  }

  /** A character that Kafka does not allow becomes an underscore. */
  static String of(String prefix, TableName table) {
    return prefix + "." + (table.schema() + "." + table.name()).replaceAll("[^A-Za-z0-9._-]", "_");
  }

  /** Its name does not start with the prefix, so a pattern for the tables' topics leaves it out. */
  static String heartbeats(String prefix) {
    return "__deltamark-heartbeat." + prefix;
  }

  /** A schema name that is also valid in Avro. */
  static String schemaName(String prefix, TableName table, String part) {
    return Stream.of(prefix, table.schema(), table.name(), part)
        .map(word -> word.replaceAll("\\W", "_").replaceFirst("^(?=\\d)", "_"))
        .collect(joining("."));
  }

  static void requireDistinct(String prefix, Collection<TableName> tables) {
    Map<String, TableName> byTopic = new HashMap<>();
    for (TableName table : tables) {
      String topic = of(prefix, table);
      if (topic.length() > LONGEST) {
        throw new RefusedException(
            table,
            "its topic's name would be longer than " + LONGEST + " characters",
            "Choose a shorter topic.prefix");
      }
      // Kafka refuses two names that differ only in dots and underscores.
      TableName rival = byTopic.put(topic.replace('.', '_'), table);
      if (rival != null) {
        throw new RefusedException(
            table,
            "it would share the topic " + topic + " with " + rival,
            "Send one of them with another connector and topic.prefix");
      }
    }
  }
}
