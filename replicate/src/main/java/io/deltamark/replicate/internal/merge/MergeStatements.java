package io.deltamark.replicate.internal.merge;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.deltamark.core.Column;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.Deletes;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.value.RetentionMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes the statements of one merge. Each touches only rows that really change, and no row is
 * touched by two.
 */
final class MergeStatements {
  private final EngineSession link;
  private final MergeWriter writes;
  private final StagedChanges merge;
  private final MergeTarget destination;
  private final RetentionMode keeping;
  private final Sql table;
  private final Sql current;
  private final byte[] now;
  private final List<MergeWriter.Step> steps = new ArrayList<>();

  MergeStatements(EngineSession link, StagedChanges merge, Instant now) {
    this.link = link;
    this.writes = link.writer();
    this.merge = merge;
    this.destination = merge.destination();
    this.keeping = destination.keeping();
    this.table = destination.rows();
    this.current = destination.isCurrentRow(link);
    this.now = now.toString().getBytes(US_ASCII);
  }

  /** With constraints, rows whose unique values change are taken out and put back. */
  List<MergeWriter.Step> steps(Optional<MergeWriter.Constraints> swapping) {
    if (keeping.deletes() != Deletes.IGNORE) {
      removals();
    }
    merge
        .rows()
        .ifPresent(
            rows -> {
              if (destination.key().isEmpty()) {
                insert(rows, Map.of(), Sql.EMPTY);
              } else if (keeping.history()) {
                versions(rows);
              } else {
                update(rows, swapping);
                insert(rows, Map.of(), absent(sameKey("s")));
              }
            });
    return steps;
  }

  /** A query for the rows whose changes no UPDATE can make; empty if there can be none. */
  Optional<Sql> rowsNeedingReinsert() {
    return merge
        .rows()
        .filter(rows -> !keeping.history() && !destination.key().isEmpty())
        .flatMap(
            rows -> {
              List<Column> fixed =
                  rows.columns().stream()
                      .filter(
                          column ->
                              isInsertOnly(column) && !destination.targetKey().contains(column))
                      .toList();
              return fixed.isEmpty()
                  ? Optional.empty()
                  : Optional.of(
                      Sql.of(
                          "SELECT 1 AS one FROM %s t, %s s %s",
                          table, rows.table(), Sql.where(sameKey("s"), anyDiffers(fixed))));
            });
  }

  private boolean isInsertOnly(Column column) {
    return destination.insertOnly().contains(column.name());
  }

  /**
   * Counts the staged rows of a keyed merge that the table does not hold, as its own types compare
   * them.
   */
  Optional<Sql> countUnappliedRows() {
    return merge
        .rows()
        .map(
            rows -> {
              List<Column> columns =
                  rows.columns().stream().filter(destination.columns()::containsValue).toList();
              return Sql.of(
                  "SELECT COUNT(*) FROM %s s WHERE %s",
                  rows.table(),
                  absent(Sql.and(sameKey("s"), current, Sql.of("NOT %s", anyDiffers(columns)))));
            });
  }

  /** Counts its deleted keys that the table still holds. */
  Optional<Sql> countUnappliedDeletes() {
    return merge
        .gone()
        .map(
            keys ->
                Sql.of(
                    "SELECT COUNT(*) FROM %s s WHERE NOT (%s)",
                    keys.table(), absent(Sql.and(sameKey("s"), current))));
  }

  private void removals() {
    Sql notStaged =
        merge
            .rows()
            .filter(rows -> !destination.key().isEmpty())
            .map(
                rows ->
                    Sql.of("NOT EXISTS (SELECT 1 FROM %s r WHERE %s)", rows.table(), sameKey("r")))
            .orElse(Sql.EMPTY);
    if (merge.whole()) {
      add(
          MergeWriter.Effect.DELETE,
          current.isEmpty()
              ? writes.deleteWhere(table, notStaged)
              : Sql.of(
                  "UPDATE %s t SET %s = %s %s",
                  table,
                  link.name(destination.endColumn()),
                  nowFor(destination.endColumn()),
                  Sql.where(current, notStaged)));
      return;
    }
    merge.gone().ifPresent(gone -> remove(gone, sameKey("s"), notStaged));
    // A child refers to its parent by the database's equality, not by bytes.
    merge
        .cleared()
        .ifPresent(
            parents ->
                remove(
                    parents,
                    Sql.join(
                        " AND ",
                        parents.columns(),
                        column ->
                            Sql.of("%s = %s", link.column("t", column), link.column("s", column))),
                    notStaged));
  }

  private void remove(StagingTable keys, Sql match, Sql notStaged) {
    add(
        MergeWriter.Effect.DELETE,
        current.isEmpty()
            ? writes.delete(table, keys.table(), match, notStaged)
            : writes.update(table, keys.table(), match, Sql.and(current, notStaged), ending()));
  }

  private void update(StagingTable rows, Optional<MergeWriter.Constraints> swapping) {
    List<Column> columns =
        rows.columns().stream()
            .filter(column -> !destination.targetKey().contains(column))
            .toList();
    Map<Sql, Sql> values = fromStaged(columns);
    Sql differs = anyDiffers(columns);
    if (keeping.deletes() == Deletes.MARK) {
      values.put(link.name(destination.endColumn()), Sql.of("NULL"));
      differs = Sql.of("(%s OR NOT (%s))", differs, current);
    }
    Sql stays =
        swapping.map(constraints -> reinsert(rows, columns, values, constraints)).orElse(Sql.EMPTY);
    columns.stream().filter(this::isInsertOnly).forEach(column -> values.remove(link.name(column)));
    if (!values.isEmpty()) {
      add(
          MergeWriter.Effect.UPDATE,
          writes.update(table, rows.table(), sameKey("s"), Sql.and(differs, stays), values));
    }
  }

  /** Returns the condition for the rows that are left to a plain update. */
  private Sql reinsert(
      StagingTable rows,
      List<Column> columns,
      Map<Sql, Sql> changed,
      MergeWriter.Constraints constraints) {
    List<Column> unique =
        columns.stream()
            .filter(column -> constraints.unique().contains(column.name()) || isInsertOnly(column))
            .toList();
    Map<Sql, Sql> values = new LinkedHashMap<>();
    for (Column column : destination.table().columns()) {
      if (!constraints.generated().contains(column.name())) {
        values.put(
            link.name(column), changed.getOrDefault(link.name(column), link.column("t", column)));
      }
    }
    List<MergeWriter.Step> moves =
        unique.isEmpty()
            ? List.of()
            : writes.reinsert(
                link.dialect().table(destination.table().name()),
                table,
                rows.table(),
                Sql.and(sameKey("s"), anyDiffers(unique)),
                values);
    steps.addAll(moves);
    return moves.isEmpty() ? Sql.EMPTY : Sql.of("NOT %s", anyDiffers(unique));
  }

  private void versions(StagingTable rows) {
    Column hash = destination.ownColumn(RetentionMode.ROW_HASH);
    List<Column> untracked =
        destination.targetColumns(destination.untracked()).stream()
            .filter(rows.columns()::contains)
            .toList();
    List<Column> refreshed = Stream.concat(untracked.stream(), Stream.of(hash)).toList();
    List<Column> tracked =
        rows.columns().stream()
            .filter(
                column -> !refreshed.contains(column) && !destination.targetKey().contains(column))
            .toList();
    // The hash also changes when a column is renamed, retyped or no longer tracked, which is no new
    // version.
    Sql changed = Sql.of("(%s AND %s)", anyDiffers(List.of(hash)), anyDiffers(tracked));
    Sql same = Sql.of("NOT %s", changed);
    add(
        MergeWriter.Effect.NONE,
        writes.update(table, rows.table(), sameKey("s"), Sql.and(current, changed), ending()));
    add(
        MergeWriter.Effect.UPDATE,
        writes.update(
            table,
            rows.table(),
            sameKey("s"),
            Sql.and(current, same, anyDiffers(refreshed)),
            fromStaged(refreshed)));
    Column validFrom = destination.ownColumn(RetentionMode.VALID_FROM);
    insert(
        rows,
        Map.of(link.name(validFrom), nowFor(validFrom)),
        absent(Sql.and(sameKey("s"), current, same)));
  }

  private void insert(StagingTable rows, Map<Sql, Sql> more, Sql condition) {
    Map<Sql, Sql> values = fromStaged(rows.columns());
    values.putAll(more);
    add(
        MergeWriter.Effect.INSERT,
        writes.insert(
            link.dialect().table(destination.table().name()),
            Sql.join(", ", values.keySet()),
            Sql.of(
                "SELECT %s FROM %s s %s",
                Sql.join(", ", values.values()), rows.table(), Sql.where(condition))));
  }

  private Sql absent(Sql match) {
    return Sql.of("NOT EXISTS (SELECT 1 FROM %s t WHERE %s)", table, match);
  }

  private Map<Sql, Sql> fromStaged(List<Column> columns) {
    Map<Sql, Sql> values = new LinkedHashMap<>();
    columns.forEach(column -> values.put(link.name(column), link.column("s", column)));
    return values;
  }

  private Map<Sql, Sql> ending() {
    return Map.of(link.name(destination.endColumn()), nowFor(destination.endColumn()));
  }

  private Sql nowFor(Column column) {
    return link.types().literal(column, now);
  }

  private Sql sameKey(String alias) {
    return Sql.join(
        " AND ",
        destination.targetKey(),
        column ->
            link.types().sameKey(column, link.column("t", column), link.column(alias, column)));
  }

  private Sql anyDiffers(List<Column> columns) {
    return columns.isEmpty()
        ? Sql.of("(1 = 0)")
        : Sql.of(
            "(%s)",
            Sql.join(
                " OR ",
                columns,
                column ->
                    link.types()
                        .differs(column, link.column("t", column), link.column("s", column))));
  }

  private void add(MergeWriter.Effect effect, Sql statement) {
    steps.add(new MergeWriter.Step(effect, statement));
  }
}
