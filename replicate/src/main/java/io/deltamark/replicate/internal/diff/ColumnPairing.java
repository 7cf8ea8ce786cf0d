package io.deltamark.replicate.internal.diff;

import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.replicate.DiffOptions;
import io.deltamark.replicate.internal.value.ColumnNames;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which columns of two relations are compared, and by which key. */
public final class ColumnPairing {
  private ColumnPairing() {}

  public static TableComparison of(DiffRelation left, DiffRelation right, DiffOptions options) {
    List<String> key = key(left, right, options);
    List<String> chosen = ColumnNames.resolve(left.label(), left.columns(), options.columns());
    List<Column> both =
        Stream.concat(
                left.columns().stream(),
                right.columns().stream().filter(column -> partner(column, right, left).isEmpty()))
            .toList();
    List<String> excluded =
        ColumnNames.resolve(left.label() + " and " + right.label(), both, options.excluded());
    if (!Collections.disjoint(key, excluded)) {
      throw new RefusedException(
          "--exclude", "it names a column of the key", "Leave that one in, or give another --key");
    }
    Map<String, BigDecimal> tolerances = new HashMap<>();
    options
        .tolerances()
        .forEach(
            (name, distance) ->
                tolerances.put(
                    ColumnNames.resolve(left.label(), left.columns(), List.of(name)).get(0),
                    distance));
    if (!tolerances.isEmpty()
        && (key.isEmpty() || !Collections.disjoint(key, tolerances.keySet()))) {
      throw new RefusedException(
          "--tolerance",
          "rows are matched by an exact key, and only other columns can have one",
          "Give a --key of other columns");
    }
    List<ColumnPair> pairs = new ArrayList<>();
    for (Column column : left.columns()) {
      boolean named = key.contains(column.name()) || chosen.contains(column.name());
      Optional<Column> partner = partner(column, left, right);
      if (named && partner.isEmpty()) {
        throw new RefusedException(
            right.label(),
            "it has no column " + column.name(),
            "Give another --key or other --columns");
      }
      if (partner.isPresent() && !excluded.contains(column.name()) && (named || chosen.isEmpty())) {
        ColumnPair exact = ColumnPair.of(column, partner.get());
        pairs.add(
            Optional.ofNullable(tolerances.get(column.name()))
                .map(exact::withTolerance)
                .orElse(exact));
      }
    }
    if (pairs.isEmpty()) {
      throw new RefusedException(
          left.label() + " and " + right.label(),
          "they have no column to compare",
          "Columns are matched by name");
    }
    List<String> names = pairs.stream().map(pair -> pair.left().name()).toList();
    List<Integer> indexes = key.stream().map(names::indexOf).toList();
    boolean unique =
        left.isKeyedBy(indexes.stream().map(i -> pairs.get(i).left()).toList())
            && right.isKeyedBy(indexes.stream().map(i -> pairs.get(i).right()).toList());
    return new TableComparison(
        left,
        right,
        pairs,
        indexes,
        !key.isEmpty() && (options.updates() || unique || !tolerances.isEmpty()),
        options.updates(),
        options.sample());
  }

  /** The columns that only one side has, and that no option leaves out, each with its side. */
  public static List<String> unmatchedColumns(
      DiffRelation left, DiffRelation right, DiffOptions options) {
    return Stream.of(List.of(left, right), List.of(right, left))
        .flatMap(
            sides ->
                sides.get(0).columns().stream()
                    .filter(
                        column ->
                            options.columns().isEmpty()
                                && partner(column, sides.get(0), sides.get(1)).isEmpty()
                                && options.excluded().stream()
                                    .noneMatch(column.name()::equalsIgnoreCase))
                    .map(column -> column.name() + " of " + sides.get(0).label()))
        .toList();
  }

  private static List<String> key(DiffRelation left, DiffRelation right, DiffOptions options) {
    if (!options.key().isEmpty()) {
      return ColumnNames.resolve(left.label(), left.columns(), options.key()).stream()
          .distinct()
          .toList();
    }
    List<String> fromRight =
        right.uniqueKey().stream()
            .flatMap(name -> ColumnNames.match(left.columns(), name, right.columns()).stream())
            .map(Column::name)
            .toList();
    boolean leftIsShared =
        left.uniqueKey().stream()
            .allMatch(name -> ColumnNames.match(right.columns(), name, left.columns()).isPresent());
    if (!left.uniqueKey().isEmpty() && leftIsShared) {
      return left.uniqueKey();
    }
    return fromRight.size() == right.uniqueKey().size() ? fromRight : List.of();
  }

  private static Optional<Column> partner(Column column, DiffRelation own, DiffRelation other) {
    return ColumnNames.match(other.columns(), column.name(), own.columns());
  }
}
