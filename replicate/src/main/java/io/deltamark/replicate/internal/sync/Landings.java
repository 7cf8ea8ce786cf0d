package io.deltamark.replicate.internal.sync;

import static java.util.stream.Collectors.toSet;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dictionary;
import io.deltamark.core.internal.Json;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.Link;
import io.deltamark.replicate.internal.Names;
import io.deltamark.replicate.internal.write.Destination;
import io.deltamark.replicate.internal.write.Keeping;
import io.deltamark.replicate.internal.write.Loader;
import io.deltamark.replicate.internal.write.Merger;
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
public final class Landings {
  private static final String KIND = "load";
  private static final String SUFFIX = "_load";

  private final Link link;
  private final SyncState state;
  private final TargetSchema schema;
  private final String home;
  private final Consumer<FailureException> onUnknownCommit;
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
  private final Map<TableName, Prepared> prepared = new HashMap<>();

  /**
   * {@code columns} are those of the table's first chunk. Only a chunk with others can repeat a
   * key.
   */
  private record Landing(TableName source, boolean direct, List<String> columns) {
    static Landing parse(String text) {
      Map<String, Object> json = Json.parseObject(text);
      return new Landing(
          Description.table(json.get("source")),
          Json.text(json.get("into")).equals("target"),
          Description.texts(json.get("columns")));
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

  private record Prepared(List<Column> columns, Destination destination, Landing landing) {}

  Landings(
      Link link,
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
    Link own = idle.poll();
    return new TargetChunk(
        own != null ? own : connect(),
        state.name(),
        ready.destination(),
        table,
        landing.columns().equals(Names.of(table.columns())),
        new TargetChunk.Owner() {
          @Override
          public void commit(
              Link via, String progress, Counts written, Map<String, Long> replaced) {
            try {
              state.commit(via, Map.of(SyncState.PROGRESS, progress));
            } catch (FailureException e) {
              onUnknownCommit.accept(e);
              throw e;
            }
            committed.accept(landing.direct() ? written : Counts.NONE, replaced);
          }

          @Override
          public void release(Link free) {
            idle.push(free);
          }
        });
  }

  private Link connect() {
    Link own = new Link(link.session().another());
    try {
      own.writes().createSchema(home);
      return own;
    } catch (RuntimeException e) {
      own.close();
      throw e;
    }
  }

  private Prepared prepare(PulledTable table) {
    TargetSchema.Followed followed = schema.follow(List.of(table)).get(0);
    Destination destination = schema.destination(followed);
    Landing landing = landing(table.name()).orElse(null);
    if (landing == null) {
      landing =
          new Landing(table.name(), takesChunks(followed, destination), Names.of(table.columns()));
      if (!landing.direct()) {
        createLoadTable(table.name(), destination);
      }
      state.store(Map.of(SyncState.item(KIND, table.name()), landing.toJson()));
    }
    return new Prepared(
        table.columns(), waiting(table.name(), destination).orElse(destination), landing);
  }

  private boolean takesChunks(TargetSchema.Followed followed, Destination destination) {
    TableName target = destination.table().name();
    link.writes().begin();
    try {
      return schema.foreignKeysInForce(List.of(target)).values().stream().allMatch(List::isEmpty)
          && Merger.foreignKeys(link, target).isEmpty()
          && followed.description().standing() == Description.Standing.NEW
          && !destination.keeping().history()
          && Names.of(destination.targetKey())
              .containsAll(link.writes().constraints(target).unique())
          && !link.finds(Sql.of("SELECT 1 AS one FROM %s", destination.rows()));
    } finally {
      link.session().rollback();
    }
  }

  private void createLoadTable(TableName source, Destination destination) {
    drop(loadTable(source));
    List<Column> key = destination.targetKey();
    link.session()
        .execute(
            Sql.of(
                "CREATE TABLE %s (%s%s)%s",
                link.dialect().table(loadTable(source)),
                Loader.definitions(link, columns(destination)),
                key.isEmpty()
                    ? Sql.EMPTY
                    : Sql.of(", PRIMARY KEY (%s)", Sql.join(", ", key, link::name)),
                link.writes().tableOptions()));
  }

  static List<Column> columns(Destination destination) {
    return Stream.concat(
            destination.columns().values().stream(),
            destination.keeping().hashed()
                ? Stream.of(destination.own(Keeping.ROW_HASH))
                : Stream.<Column>empty())
        .toList();
  }

  /** Whether a table has chunks in the unfinished pull. */
  boolean has(TableName source) {
    return landing(source).isPresent();
  }

  /** The load table that holds a table's chunks, with any columns that it lacked. */
  Optional<Destination> waiting(TableName source, Destination destination) {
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
                                      + OwnNames.SYNC
                                      + " too. The next sync then compares every row"));
              columns(destination).stream()
                  .filter(
                      column ->
                          Names.match(held.columns(), column.name(), columns(destination))
                              .isEmpty())
                  .forEach(
                      column ->
                          link.session()
                              .execute(
                                  Sql.of(
                                      "ALTER TABLE %s ADD %s",
                                      link.dialect().table(name),
                                      Loader.definitions(link, List.of(column)))));
              return destination.in(name, link.dialect());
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
        .map(Dictionary.Entry::name)
        .filter(
            table ->
                table.schema().equals(home)
                    && OwnNames.isOwnTable(table)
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
        home, link.dialect().fold(OwnNames.capture(source, List.of(KIND)) + SUFFIX));
  }

  /** Closes the chunks' connections, and forgets their tables. */
  public void close() {
    prepared.clear();
    for (Link each = idle.poll(); each != null; each = idle.poll()) {
      each.close();
    }
  }
}
