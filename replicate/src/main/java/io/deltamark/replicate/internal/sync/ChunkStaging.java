package io.deltamark.replicate.internal.sync;

import static java.util.stream.Collectors.toSet;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.text.Json;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.merge.BulkLoader;
import io.deltamark.replicate.internal.merge.MergeRunner;
import io.deltamark.replicate.internal.merge.MergeTarget;
import io.deltamark.replicate.internal.sqltarget.SqlChunkTransaction;
import io.deltamark.replicate.internal.value.ColumnNames;
import io.deltamark.replicate.internal.value.RetentionMode;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Where the chunks of a load go. A new, empty table with nothing but its key takes them itself. Any
 * other is left as it is for its readers, and its chunks wait in a load table until the pull that
 * closes the load merges them.
 */
public final class ChunkStaging {
  private static final String KIND = "load";
  private static final String SUFFIX = "_load";

  private final EngineSession link;
  private final SyncState state;
  private final TargetSchema schema;
  private final String home;
  private final Consumer<FailureException> onUnknownCommit;
  private final Deque<EngineSession> idle = new ConcurrentLinkedDeque<>();
  private final Map<TableName, Prepared> prepared = new HashMap<>();

  /**
   * {@code columns} are those of the table's first chunk. Only a chunk with others can repeat a
   * key.
   */
  private record Landing(TableName source, boolean direct, List<String> columns) {
    static Landing parse(String text) {
      Map<String, Object> json = Json.parseObject(text);
      return new Landing(
          SyncedTableState.table(json.get("source")),
          Json.text(json.get("into")).equals("target"),
          SyncedTableState.texts(json.get("columns")));
    }

    String toJson() {
      return Json.write(
          new TreeMap<>(
              Map.of(
                  "source",
                  List.of(source.schema(), source.name()),
                  "into",
                  direct ? "target" : "load",
                  "columns",
                  columns)));
    }
  }

  private record Prepared(List<Column> columns, MergeTarget destination, Landing landing) {}

  ChunkStaging(
      EngineSession link,
      SyncState state,
      TargetSchema schema,
      String home,
      Consumer<FailureException> onUnknownCommit) {
    this.link = link;
    this.state = state;
    this.schema = schema;
    this.home = home;
    this.onUnknownCommit = onUnknownCommit;
  }

  public void save(String progress, Set<TableName> discarded) {
    Map<String, String> changes = new HashMap<>(Map.of(SyncState.PROGRESS, progress));
    discarded.forEach(table -> changes.put(SyncState.item(KIND, table), ""));
    state.store(changes);
    prepared.keySet().removeAll(discarded);
    if (!discarded.isEmpty()) {
      dropLeftovers();
    }
  }

  /**
   * {@code committed} is given the rows that went into the target itself, and the counts of
   * replaced values.
   */
  public LoadSink.Chunk chunk(PulledTable table, BiConsumer<Counts, Map<String, Long>> committed) {
    Prepared ready = prepared.get(table.name());
    if (ready == null || !ready.columns().equals(table.columns())) {
      ready = prepare(table);
      prepared.put(table.name(), ready);
    }
    Landing landing = ready.landing();
    EngineSession own = idle.poll();
    return new SqlChunkTransaction(
        own != null ? own : connect(),
        state.name(),
        ready.destination(),
        table,
        landing.columns().equals(ColumnNames.of(table.columns())),
        new SqlChunkTransaction.Owner() {
          @Override
          public void commit(
              EngineSession via, String progress, Counts written, Map<String, Long> replaced) {
            try {
              state.commit(via, Map.of(SyncState.PROGRESS, progress));
            } catch (FailureException e) {
              onUnknownCommit.accept(e);
              throw e;
            }
            committed.accept(landing.direct() ? written : Counts.NONE, replaced);
          }

          @Override
          public void release(EngineSession free) {
            idle.push(free);
          }
        });
  }

  private EngineSession connect() {
    EngineSession own = new EngineSession(link.session().openAnother());
    try {
      own.writer().createSchema(home);
      return own;
    } catch (RuntimeException e) {
      own.close();
      throw e;
    }
  }

  private Prepared prepare(PulledTable table) {
    TargetSchema.Followed followed = schema.follow(List.of(table)).get(0);
    MergeTarget destination = schema.destination(followed);
    Landing landing = landing(table.name()).orElse(null);
    if (landing == null) {
      landing =
          new Landing(
              table.name(), takesChunks(followed, destination), ColumnNames.of(table.columns()));
      if (!landing.direct()) {
        createLoadTable(table.name(), destination);
      }
      state.store(Map.of(SyncState.item(KIND, table.name()), landing.toJson()));
    }
    return new Prepared(
        table.columns(), waiting(table.name(), destination).orElse(destination), landing);
  }

  private boolean takesChunks(TargetSchema.Followed followed, MergeTarget destination) {
    TableName target = destination.table().name();
    link.writer().begin();
    try {
      return schema.foreignKeysInForce(List.of(target)).values().stream().allMatch(List::isEmpty)
          && MergeRunner.foreignKeys(link, target).isEmpty()
          && followed.description().standing() == SyncedTableState.Status.NEW
          && !destination.keeping().history()
          && ColumnNames.of(destination.targetKey())
              .containsAll(link.writer().constraints(target).unique())
          && !link.hasRows(Sql.of("SELECT 1 AS one FROM %s", destination.rows()));
    } finally {
      link.session().rollback();
    }
  }

  private void createLoadTable(TableName source, MergeTarget destination) {
    drop(loadTable(source));
    List<Column> key = destination.targetKey();
    link.session()
        .execute(
            Sql.of(
                "CREATE TABLE %s (%s%s)%s",
                link.dialect().table(loadTable(source)),
                BulkLoader.columnDefinitions(link, columns(destination)),
                key.isEmpty()
                    ? Sql.EMPTY
                    : Sql.of(", PRIMARY KEY (%s)", Sql.join(", ", key, link::name)),
                link.writer().tableOptions()));
  }

  static List<Column> columns(MergeTarget destination) {
    return Stream.concat(
            destination.columns().values().stream(),
            destination.keeping().hashed()
                ? Stream.of(destination.ownColumn(RetentionMode.ROW_HASH))
                : Stream.<Column>empty())
        .toList();
  }

  /** Whether a table has chunks in the unfinished pull. */
  boolean has(TableName source) {
    return landing(source).isPresent();
  }

  /** The load table that holds a table's chunks, with any columns that it lacked. */
  Optional<MergeTarget> waiting(TableName source, MergeTarget destination) {
    return landing(source)
        .filter(landing -> !landing.direct())
        .map(
            landing -> {
              TableName name = loadTable(source);
              Table held =
                  link.describe(name)
                      .orElseThrow(
                          () ->
                              new RefusedException(
                                  name,
                                  "it held an unfinished load, and is gone",
                                  "Drop "
                                      + ReservedNames.SYNC
                                      + " too. The next sync then compares every row"));
              columns(destination).stream()
                  .filter(
                      column ->
                          ColumnNames.match(held.columns(), column.name(), columns(destination))
                              .isEmpty())
                  .forEach(
                      column ->
                          link.session()
                              .execute(
                                  Sql.of(
                                      "ALTER TABLE %s ADD %s",
                                      link.dialect().table(name),
                                      BulkLoader.columnDefinitions(link, List.of(column)))));
              return destination.redirectedTo(name, link.dialect());
            });
  }

  /** The changes to the state that end a load. */
  Map<String, String> ending() {
    Map<String, String> changes = new HashMap<>(Map.of(SyncState.PROGRESS, ""));
    state
        .all(KIND, Landing::parse)
        .forEach(landing -> changes.put(SyncState.item(KIND, landing.source()), ""));
    return changes;
  }

  /** Drops the load tables that no unfinished load needs. */
  void dropLeftovers() {
    Set<TableName> needed =
        state.all(KIND, Landing::parse).stream()
            .map(landing -> loadTable(landing.source()))
            .collect(toSet());
    link.session().dictionary().tables().stream()
        .map(Dictionary.ListedTable::name)
        .filter(
            table ->
                table.schema().equals(home)
                    && ReservedNames.isReservedTable(table)
                    && table.name().toLowerCase(Locale.ROOT).endsWith(SUFFIX)
                    && !needed.contains(table))
        .forEach(this::drop);
  }

  private void drop(TableName table) {
    if (link.session().dictionary().exists(table)) {
      link.session().execute(Sql.of("DROP TABLE %s", link.dialect().table(table)));
    }
  }

  private Optional<Landing> landing(TableName source) {
    return state.parsed(SyncState.item(KIND, source), Landing::parse);
  }

  private TableName loadTable(TableName source) {
    return new TableName(
        home, link.dialect().foldCase(ReservedNames.capturePrefix(source, List.of(KIND)) + SUFFIX));
  }

  /** Closes the chunks' connections, and forgets their tables. */
  public void close() {
    prepared.clear();
    for (EngineSession each = idle.poll(); each != null; each = idle.poll()) {
      each.close();
    }
  }
}
