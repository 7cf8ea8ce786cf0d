package io.deltamark.extract.oracle;

import static java.util.Objects.requireNonNullElse;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject.Kind;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.oracle.OracleDictionary;
import io.deltamark.extract.internal.TableShape;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What {@code ALL_OBJECTS} showed at one moment of some captures' tables, logs and triggers.
 * TRUNCATE, MOVE and EXCHANGE change a DATA_OBJECT_ID, and online redefinition an OBJECT_ID.
 */
final class OracleTableShapes {
  private final SortedMap<Long, DictionaryObject> byId = new TreeMap<>();
  private final Map<TableName, List<DictionaryObject>> byName = new HashMap<>();
  // Kept apart from the objects, because a grant changes this time and must not make sameAs false.
  private final Map<Long, String> lastDdlById = new HashMap<>();
  private final Set<TableName> freshlyAltered = new TreeSet<>();

  private boolean alteredThisSecond;

  private record DictionaryObject(
      long id, String type, String partition, String segment, String definedAt) {
    boolean isPartition() {
      return type.endsWith("PARTITION");
    }
  }

  OracleTableShapes(Session session, List<Capture> captures) {
    List<TableName> names =
        captures.stream()
            .flatMap(c -> Stream.of(List.of(c.table()), logs(c), triggers(c)))
            .flatMap(List::stream)
            .toList();
    OracleDictionary.forEachRow(session, OracleSealedSource.template("objects"), names, this::add);
    byName
        .values()
        .forEach(entries -> entries.sort(Comparator.comparingLong(DictionaryObject::id)));
  }

  private void add(ResultSet row) throws SQLException {
    TableName name = OracleDictionary.tableOf(row);
    DictionaryObject entry =
        new DictionaryObject(
            row.getLong("object_id"),
            row.getString("object_type"),
            requireNonNullElse(row.getString("subobject_name"), ""),
            requireNonNullElse(row.getString("data_object_id"), ""),
            requireNonNullElse(row.getString("defined_at"), ""));
    byId.put(entry.id(), entry);
    lastDdlById.put(entry.id(), requireNonNullElse(row.getString("last_ddl"), ""));
    byName.computeIfAbsent(name, n -> new ArrayList<>()).add(entry);
    alteredThisSecond |= row.getInt("this_second") == 1 && !entry.isPartition();
    if (row.getInt("fresh") == 1 && !entry.type().equals("TRIGGER")) {
      freshlyAltered.add(name);
    }
  }

  /** The tables that had DDL in the last minute. */
  Set<TableName> recentlyAltered() {
    return freshlyAltered;
  }

  /** The dictionary counts whole seconds, so more DDL in this one would leave no trace. */
  boolean alteredThisSecond() {
    return alteredThisSecond;
  }

  boolean sameAs(OracleTableShapes later) {
    return byId.equals(later.byId);
  }

  /** Whether all rows are still where they were. A partition that came later changes nothing. */
  boolean segmentsSurviveIn(OracleTableShapes later) {
    return byId.values().stream()
        .allMatch(
            entry -> {
              DictionaryObject now = later.byId.get(entry.id());
              return now != null && now.segment().equals(entry.segment());
            });
  }

  Map<TableName, TableShape> shapes(List<Capture> captures) {
    Map<TableName, TableShape> shapes = new HashMap<>();
    captures.forEach(capture -> shapes.put(capture.table(), shape(capture)));
    return shapes;
  }

  private TableShape shape(Capture capture) {
    List<DictionaryObject> table = entries(List.of(capture.table())).toList();
    boolean indexOrganized = table.stream().anyMatch(entry -> entry.type().equals("IOT"));
    Map<String, String> partitions = new HashMap<>();
    // A partition of an index-organized table has no segment; its index's partitions stand for it.
    table.stream()
        .filter(entry -> entry.isPartition() && !entry.segment().isEmpty() && !indexOrganized)
        .forEach(entry -> partitions.put(Long.toString(entry.id()), entry.segment()));
    // The triggers' times are hashed apart from the table's. Otherwise an added column would
    // explain the change, and hide a trigger that the same migration disabled.
    return new TableShape(
        indexOrganized
            ? indexSegments(table)
            : hashSegments(table.stream().filter(entry -> !entry.isPartition())),
        TableShape.hash(
            hashSegments(entries(logs(capture))), hashDefinitionTimes(entries(triggers(capture)))),
        hashDefinitionTimes(table.stream().filter(entry -> entry.type().equals("TABLE"))),
        Map.of(),
        partitions,
        Map.of());
  }

  /** For each partition, by its id in a shape, the clause that selects it. */
  Map<String, Supplier<Sql>> partitionClauses(Dialect dialect) {
    Map<String, Supplier<Sql>> clauses = new HashMap<>();
    for (DictionaryObject entry : byId.values()) {
      if (entry.isPartition()) {
        String clause = entry.type().replace("TABLE ", "") + " (%s)";
        clauses.put(
            Long.toString(entry.id()), () -> Sql.of(clause, dialect.identifier(entry.partition())));
      }
    }
    return clauses;
  }

  private Stream<DictionaryObject> entries(List<TableName> names) {
    return names.stream().flatMap(name -> byName.getOrDefault(name, List.of()).stream());
  }

  // A grant on a table shows its partitions and its indexes, but not their partitions. For such a
  // reader any DDL has to count as one that may have truncated them.
  private String indexSegments(List<DictionaryObject> table) {
    boolean hidden =
        table.stream().anyMatch(DictionaryObject::isPartition)
            && table.stream()
                .noneMatch(entry -> entry.type().equals("IOT") && !entry.partition().isEmpty());
    return hidden
        ? TableShape.hash(
            table.stream()
                .map(entry -> entry.id() + ":" + lastDdlById.get(entry.id()))
                .toArray(String[]::new))
        : hashSegments(table.stream());
  }

  private static String hashSegments(Stream<DictionaryObject> entries) {
    return TableShape.hash(
        entries.map(entry -> entry.id() + ":" + entry.segment()).toArray(String[]::new));
  }

  private static String hashDefinitionTimes(Stream<DictionaryObject> entries) {
    return TableShape.hash(entries.map(DictionaryObject::definedAt).toArray(String[]::new));
  }

  private static List<TableName> logs(Capture capture) {
    return capture.objects(Kind.TABLE).stream()
        .map(log -> new TableName(capture.home(), log.name()))
        .toList();
  }

  private static List<TableName> triggers(Capture capture) {
    return capture.objects(Kind.TRIGGER).stream()
        .map(t -> new TableName(capture.table().schema(), t.name()))
        .toList();
  }
}
