package io.deltamark.replicate.internal.sync;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.Database;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.core.internal.values.StableHash;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.engine.TableLayout;
import io.deltamark.replicate.internal.sqltarget.SyncLockAcquirer;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code deltamark_sync} in the target: a row for the watermark, one for each table, and
 * some for an unfinished load. Every write checks the holder and the position, so a sync that has
 * lost its lock, or whose target went back in time, can commit nothing.
 */
public final class SyncState {
  static final String WATERMARK = "watermark";
  static final String PROGRESS = "progress";
  static final String CLOCK = "clock";
  private static final String HOLDER = "holder";
  private static final List<String> GUARDED = List.of(HOLDER, WATERMARK, PROGRESS);
  private static final int FORMAT_VERSION = 1;

  private final EngineSession link;
  private final TableName name;
  private final Sql table;
  private final String token = UUID.randomUUID().toString();
  private final Map<String, String> items = new ConcurrentHashMap<>();
  private volatile @Nullable Watermark watermark;

  /** Creates the table if need be, and takes its lock. */
  SyncState(EngineSession link, String home, SyncOptions options) {
    this.link = link;
    this.name = new TableName(home, link.dialect().foldCase(ReservedNames.SYNC));
    this.table = link.dialect().table(name);
    create();
    SyncLockAcquirer.acquire(link, name, options);
    link.writer().begin();
    // This waits for a commit that a killed sync had begun, so what is read next is final.
    put(link, HOLDER, token);
    link.session()
        .forEach(
            Sql.of("SELECT item, format_version, content FROM %s", table),
            row -> {
              if (row.getInt("format_version") > FORMAT_VERSION) {
                throw new RefusedException(
                    name,
                    "it has format " + row.getInt("format_version") + ", from a newer release",
                    "Upgrade Deltamark");
              }
              items.put(row.getString("item"), row.getString("content"));
            });
    items.put(HOLDER, token);
    link.session().commit();
  }

  private void create() {
    if (link.session().dictionary().exists(name)) {
      return;
    }
    try {
      link.session()
          .execute(
              SqlTemplate.load(SyncState.class, "state-table")
                  .with("state", table)
                  .with("name_type", type(ColumnType.of(ColumnType.Kind.TEXT, 64), 1))
                  .with(
                      "number_type", type(ColumnType.of(ColumnType.Kind.INTEGER, Integer.SIZE), 0))
                  .with("text_type", type(ColumnType.of(ColumnType.Kind.TEXT), 0))
                  .with("options", link.writer().tableOptions())
                  .render());
    } catch (FailureException e) {
      // Another sync may have been quicker.
      if (!link.session().dictionary().exists(name)) {
        throw e;
      }
    }
  }

  private Sql type(ColumnType type, int keyWidth) {
    Column column = new Column("c", type, "", false, "");
    return Sql.of(
        link.types()
            .nearestType(
                column,
                new TableLayout(List.of(column), keyWidth > 0 ? List.of("c") : List.of(), false)));
  }

  /** Whether another login leads to this very database. */
  boolean isSeenFrom(Database other) {
    try (Session session = Session.open(other)) {
      return session.dictionary().exists(name)
          && session.first(holder(), row -> row.getString(1)).equals(Optional.of(token));
    } catch (FailureException e) {
      if (e.isRetryable()) {
        throw e;
      }
      return false;
    }
  }

  private Sql holder() {
    return Sql.of("SELECT content FROM %s WHERE item = %s", table, Sql.bind(HOLDER));
  }

  public Watermark watermark() {
    Watermark known = watermark;
    if (known == null) {
      known = parsed(WATERMARK, Watermark::parse).orElse(Watermark.NONE);
      watermark = known;
    }
    return known;
  }

  TableName name() {
    return name;
  }

  /** Whether the target still holds what this sync last read or wrote. */
  boolean isCurrent() {
    return changedRow(link, Sql.EMPTY).isEmpty();
  }

  private Optional<String> changedRow(EngineSession via, Sql locking) {
    Map<String, String> stored = new HashMap<>();
    via.session()
        .forEach(
            Sql.of(
                "SELECT item, content FROM %s WHERE item IN (%s)%s",
                table, Sql.join(", ", GUARDED, Sql::bind), locking),
            row -> stored.put(row.getString("item"), row.getString("content")));
    return GUARDED.stream()
        .filter(item -> !Objects.equals(stored.get(item), items.get(item)))
        .findFirst();
  }

  public Optional<String> progress() {
    return parsed(PROGRESS, text -> text);
  }

  /** The name of a row about one of the source's tables. */
  static String item(String kind, TableName source) {
    return kind + ":" + StableHash.hex(24, List.of(source.schema(), source.name()));
  }

  <T> Optional<T> parsed(String item, Function<String, T> parser) {
    try {
      return Optional.ofNullable(items.get(item)).map(parser);
    } catch (RefusedException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | DateTimeException e) {
      throw new RefusedException(
          name,
          "its row " + item + " is damaged",
          "Drop this table. The next sync then compares every row",
          e);
    }
  }

  /** All rows of a kind. */
  <T> List<T> all(String kind, Function<String, T> parser) {
    return items(kind).stream().flatMap(item -> parsed(item, parser).stream()).toList();
  }

  /** The names of all rows of a kind. */
  List<String> items(String kind) {
    return items.keySet().stream().filter(item -> item.startsWith(kind + ":")).toList();
  }

  /** Writes rows in a transaction of their own. An empty content removes its row. */
  void store(Map<String, String> changes) {
    link.writer().begin();
    try {
      commit(link, changes);
    } finally {
      link.session().rollback();
    }
  }

  /**
   * Writes rows as the last act of a transaction, on any connection to the target, and commits it.
   */
  void commit(EngineSession via, Map<String, String> changes) {
    Optional<String> changed = changedRow(via, Sql.of(" FOR UPDATE"));
    if (changed.isPresent()) {
      throw FailureException.passing(
          name,
          changed.get().equals(HOLDER)
              ? "another sync has taken this target over, or it was restored"
              : "its position is no longer the one that the pull started from, as after a restore",
          "Run one sync at a time; the next attempt starts from what the target holds",
          null);
    }
    changes.forEach(
        (item, content) -> {
          if (!content.equals(items.getOrDefault(item, ""))) {
            put(via, item, content);
          }
        });
    via.session().commit();
    changes.forEach(
        (item, content) ->
            items.compute(item, (same, before) -> content.isEmpty() ? null : content));
    if (changes.containsKey(WATERMARK)) {
      watermark = null;
    }
  }

  private void put(EngineSession via, String item, String content) {
    Session session = via.session();
    if (content.isEmpty()) {
      session.update(Sql.of("DELETE FROM %s WHERE item = %s", table, Sql.bind(item)));
    } else if (session.update(
            Sql.of(
                "UPDATE %s SET content = %s WHERE item = %s",
                table, Sql.bind(content), Sql.bind(item)))
        == 0) {
      session.update(
          Sql.of(
              "INSERT INTO %s (item, format_version, content) VALUES (%s, %s, %s)",
              table, Sql.bind(item), Sql.number(FORMAT_VERSION), Sql.bind(content)));
    }
  }
}
