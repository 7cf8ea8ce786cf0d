package io.deltamark.connect;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.TableName;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.Mark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * How far each of a task's tables has been sent. Only the heartbeat after a whole pull or chunk
 * carries a new offset; if a change did, a restart could skip the rest of its pull.
 */
final class TaskOffsets {
  private static final Schema HEARTBEAT_KEY =
      SchemaBuilder.struct()
          .name("io.deltamark.connect.HeartbeatKey")
          .field("schema", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .build();
  private static final Schema HEARTBEAT =
      SchemaBuilder.struct()
          .name("io.deltamark.connect.Heartbeat")
          .field("ts_ms", Schema.INT64_SCHEMA)
          .build();

  private final String prefix;
  private final List<TableName> tables;
  private final OffsetStorageReader reader;
  private final RecordQueue queue;
  private final SortedMap<TableName, TableOffset> sent = new TreeMap<>();

  TaskOffsets(ConnectorSettings settings, OffsetStorageReader reader, RecordQueue queue) {
    this.prefix = settings.prefix();
    this.tables = settings.assignedTables();
    this.reader = reader;
    this.queue = queue;
  }

  static boolean isHeartbeat(SourceRecord record) {
    return HEARTBEAT.equals(record.valueSchema());
  }

  /** The offsets that Kafka has committed. */
  SortedMap<TableName, TableOffset> committed() {
    Map<Map<String, String>, Map<String, Object>> stored =
        reader.offsets(tables.stream().map(this::partition).toList());
    SortedMap<TableName, TableOffset> offsets = new TreeMap<>();
    tables.forEach(
        table ->
            Optional.ofNullable(stored.get(partition(table)))
                .ifPresent(offset -> offsets.put(table, TableOffset.parse(offset))));
    return offsets;
  }

  Map<String, String> partition(TableName table) {
    return TableOffset.partition(prefix, table);
  }

  TableOffset of(TableName table) {
    return requireNonNull(sent.get(table));
  }

  List<TableName> tablesWithoutOffset() {
    return tables.stream().filter(table -> !sent.containsKey(table)).toList();
  }

  List<TableName> loadingTables() {
    return sent.keySet().stream().filter(table -> of(table).load().isPresent()).toList();
  }

  List<TableName> loadedTables() {
    return sent.keySet().stream().filter(table -> of(table).load().isEmpty()).toList();
  }

  static Watermark mergedWatermark(Stream<TableOffset> offsets) {
    Map<TableName, Mark> marks = new HashMap<>();
    offsets.forEach(offset -> marks.putAll(offset.watermark().marks()));
    return Watermark.of(marks);
  }

  /** Advances an offset without telling Kafka, which is safe if no record was sent for it. */
  void advanceLocally(TableName table, TableOffset offset) {
    sent.put(table, offset);
  }

  /** Advances an offset. Kafka commits it only after the table's earlier records. */
  void advanceWithHeartbeat(TableName table, TableOffset offset) {
    advanceLocally(table, offset);
    queue.add(
        new SourceRecord(
            partition(table),
            offset.toMap(),
            TopicNames.heartbeats(prefix),
            HEARTBEAT_KEY,
            new Struct(HEARTBEAT_KEY).put("schema", table.schema()).put("table", table.name()),
            HEARTBEAT,
            new Struct(HEARTBEAT).put("ts_ms", System.currentTimeMillis())),
        0);
  }
}
