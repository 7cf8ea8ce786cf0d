package io.deltamark.replicate.internal.sync;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.jr.ob.JSON;
import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.text.Printable;
import io.deltamark.extract.PulledTable;
import io.deltamark.replicate.Deletes;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.engine.TableLayout;
import io.deltamark.replicate.internal.value.ColumnNames;
import io.deltamark.replicate.internal.value.RetentionMode;
import io.deltamark.replicate.internal.value.TypeWidening;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The DDL that brings one target table in line with its source. DDL may commit by itself, so a kill
 * after any step must leave a state that the next run completes.
 */
final class TableEvolution {
  private static final ColumnType INSTANT = ColumnType.of(ColumnType.Kind.TIMESTAMP_TZ, 6);

  private static final int LONGEST_SHOWN = 500;

  private final EngineSession link;
  private final SyncState state;
  private final SyncOptions options;
  private final boolean sameEngine;
  private final PulledTable source;
  private final TableName name;
  private SyncedTableState known;
  private @Nullable Table target;

  TableEvolution(
      EngineSession link,
      SyncState state,
      SyncOptions options,
      boolean sameEngine,
      PulledTable source,
      SyncedTableState known,
      @Nullable Table target) {
    this.link = link;
    this.state = state;
    this.options = options;
    this.sameEngine = sameEngine;
    this.source = source;
    this.name = known.target();
    this.known = known;
    this.target = target;
  }

  void requirePossible() {
    Stream.concat(Stream.of(name.name()), ColumnNames.of(source.columns()).stream())
        .forEach(
            word -> {
              link.writer().requireNameFits(source.name(), word);
              link.dialect().identifier(word);
            });
    if (source.key().isEmpty() && (options.isHistory() || options.deletes() != Deletes.APPLY)) {
      throw new RefusedException(
          source.name(),
          "it has no key, so nothing tells which row changed or went",
          "Declare one with --key, or sync it as a plain mirror");
    }
    for (Column own : ownColumns()) {
      if (source.columns().stream()
          .anyMatch(column -> column.name().equalsIgnoreCase(own.name()))) {
        throw new RefusedException(
            source.name(),
            "it has a column " + own.name() + ", as the target would",
            "Leave it out with --exclude-columns");
      }
    }
    boolean isHistory =
        known.columns().isEmpty()
            ? options.isHistory()
                && ownColumns().stream().allMatch(own -> find(own.name()).isPresent())
            : known.history();
    if (target != null && isHistory != options.isHistory()) {
      throw new RefusedException(
          name,
          isHistory ? "it holds a history" : "it exists, and is no history",
          isHistory ? "Add --history" : "Keep the history in another --target-schema");
    }
  }

  TargetSchema.Followed run() {
    if (target == null) {
      create();
    } else {
      evolve();
    }
    store(describeSource(known.standing()));
    return new TargetSchema.Followed(source, requireNonNull(target), known);
  }

  private SyncedTableState describeSource(SyncedTableState.Status standing) {
    return new SyncedTableState(
        source.name(),
        name,
        options.isHistory(),
        options.deletes(),
        standing,
        source.key(),
        source.columns());
  }

  private void create() {
    store(describeSource(SyncedTableState.Status.NEW));
    List<String> key = new ArrayList<>(source.key());
    if (options.isHistory()) {
      key.add(link.dialect().foldCase(RetentionMode.VALID_FROM));
    }
    List<Sql> parts = new ArrayList<>();
    for (Column column : Stream.concat(source.columns().stream(), ownColumns().stream()).toList()) {
      parts.add(
          Sql.of(
              key.contains(column.name()) ? "%s %s NOT NULL" : "%s %s NULL",
              link.name(column),
              Sql.of(type(column))));
    }
    if (!key.isEmpty()) {
      parts.add(Sql.of("PRIMARY KEY (%s)", Sql.join(", ", key, link.dialect()::identifier)));
    }
    if (link.writer().keepsSchemas()) {
      link.writer().createSchema(name.schema());
    }
    execute(
        Sql.of(
            "CREATE TABLE %s (%s)%s",
            link.dialect().table(name), Sql.join(", ", parts), link.writer().tableOptions()),
        "Created " + name);
  }

  private void evolve() {
    Map<String, Column> before = new HashMap<>();
    known.columns().forEach(column -> before.put(column.name(), column));
    List<String> oldKey = new ArrayList<>(known.key());
    for (Column column : source.columns()) {
      Optional<Column> renamed = formerSelf(column);
      if (renamed.isPresent()) {
        Column held = find(renamed.get().name()).orElseThrow();
        alter(
            Sql.of("RENAME COLUMN %s TO %s", link.name(held), link.name(column)),
            "Renamed column " + held.name() + " to " + column.name());
        before.remove(renamed.get().name());
        before.put(column.name(), renamed.get());
        Collections.replaceAll(oldKey, renamed.get().name(), column.name());
      }
    }
    requireNewKey(oldKey);
    if (known.deletes() != options.deletes()) {
      distrust();
    }
    source.columns().forEach(column -> follow(column, before.remove(column.name())));
    before
        .values()
        .forEach(
            left ->
                find(left.name())
                    .filter(
                        held ->
                            !source.columns().stream()
                                .anyMatch(column -> column.name().equalsIgnoreCase(held.name())))
                    .ifPresent(this::allowNull));
    ownColumns().stream().filter(own -> find(own.name()).isEmpty()).forEach(this::add);
  }

  /**
   * Where columns have no ids, a new name in the place and with the type of one that left is taken
   * for a rename.
   */
  private Optional<Column> formerSelf(Column column) {
    if (find(column.name()).isPresent()) {
      return Optional.empty();
    }
    List<String> present = ColumnNames.of(source.columns());
    return known.columns().stream()
        .filter(old -> !present.contains(old.name()) && find(old.name()).isPresent())
        .filter(
            old ->
                column.id().isEmpty()
                    ? known.columns().indexOf(old) == source.columns().indexOf(column)
                        && old.declaredType().equals(column.declaredType())
                    : old.id().equals(column.id()))
        .findFirst();
  }

  private void requireNewKey(List<String> oldKey) {
    List<String> held = requireNonNull(target).key();
    if (!Set.copyOf(oldKey).equals(Set.copyOf(source.key()))
        && !oldKey.isEmpty()
        && held.containsAll(oldKey)
        && held.size() == oldKey.size() + (options.isHistory() ? 1 : 0)) {
      throw new RefusedException(
          name,
          "its key is still " + oldKey + ", and the source's is now " + source.key(),
          "Give it the new key, or drop it");
    }
  }

  private void follow(Column column, @Nullable Column before) {
    Optional<Column> held = find(column.name());
    if (held.isEmpty()) {
      // A pull sends only the rows that have a value in a new column, and none for one that the
      // target lost.
      if (before != null) {
        distrust();
      }
      add(column);
    } else if (before == null) {
      distrust();
    } else {
      if (!before.declaredType().equals(column.declaredType())) {
        widen(column, held.get());
      }
      if (column.nullable() && !before.nullable()) {
        allowNull(find(column.name()).orElseThrow());
      }
    }
  }

  private void widen(Column column, Column held) {
    ColumnType union = TypeWidening.union(held.type(), column.type());
    boolean opaque =
        switch (union.kind()) {
          case OTHER, JSON -> true;
          default -> false;
        };
    if (union.equals(held.type()) && !union.equals(column.type())) {
      return;
    }
    String type =
        opaque
            ? type(column)
            : link.types()
                .nearestType(
                    new Column(column.name(), union, column.declaredType(), true, ""), layout());
    if (!held.declaredType().startsWith(link.dialect().normalizeType(type) + " ")
        && !held.declaredType().equals(link.dialect().normalizeType(type))) {
      alter(link.writer().changeType(held, type), "Widened column " + held.name() + " to " + type);
    }
  }

  private void add(Column column) {
    alter(
        Sql.of("ADD %s %s NULL", link.name(column), Sql.of(type(column))),
        "Added column " + column.name());
  }

  private void allowNull(Column held) {
    if (!held.nullable()) {
      alter(link.writer().allowNull(held), "Let column " + held.name() + " be NULL");
    }
  }

  private void distrust() {
    if (known.standing() == SyncedTableState.Status.SYNCED) {
      store(known.with(SyncedTableState.Status.STALE));
    }
  }

  private String type(Column column) {
    boolean asDeclared =
        sameEngine
            && !column.declaredType().isEmpty()
            && link.types().keepsDeclaredType(column, layout().keyWidth(column) > 0)
            && link.writer().hasType(column.declaredType());
    return asDeclared ? column.declaredType() : link.types().nearestType(column, layout());
  }

  private TableLayout layout() {
    return new TableLayout(source.columns(), source.key(), options.isHistory());
  }

  private List<Column> ownColumns() {
    if (options.isHistory()) {
      return List.of(
          own(RetentionMode.VALID_FROM, INSTANT),
          own(RetentionMode.VALID_TO, INSTANT),
          own(
              RetentionMode.ROW_HASH,
              ColumnType.of(ColumnType.Kind.TEXT, RetentionMode.HASH_DIGITS)));
    }
    return options.deletes() == Deletes.MARK
        ? List.of(own(ReservedNames.DELETED_AT, INSTANT))
        : List.of();
  }

  private Column own(String column, ColumnType type) {
    return new Column(link.dialect().foldCase(column), type, "", true, "");
  }

  private Optional<Column> find(String column) {
    return target == null
        ? Optional.empty()
        : ColumnNames.match(target.columns(), column, source.columns());
  }

  private void alter(Sql clause, String notice) {
    execute(
        Sql.of("ALTER TABLE %s %s", link.dialect().table(name), clause), notice + " in " + name);
  }

  private void execute(Sql statement, String notice) {
    link.writer().begin();
    try {
      link.session().execute(statement);
      link.session().commit();
    } catch (FailureException e) {
      throw e.isRetryable()
          ? e
          : FailureException.lasting(
              name,
              "it cannot be brought in line with the source: " + e.problem(),
              statement.text().length() > LONGEST_SHOWN
                  ? "Do it by hand, or leave some columns out"
                  : "Do it by hand. The statement was: " + statement.text(),
              e.getCause());
    } finally {
      link.session().rollback();
    }
    target =
        link.describe(name)
            .orElseThrow(
                () ->
                    new RefusedException(
                        name,
                        "the target stores this table under another name",
                        "Rename it in the source, or create it in the target"));
    options.notices().accept(Printable.escape(notice + "."));
  }

  private void store(SyncedTableState description) {
    if (!description.asChange().equals(known.asChange()) || target == null) {
      state.store(description.asChange());
    }
    known = description;
  }
}
