package io.deltamark.replicate.internal.diff;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.value.CanonicalValues;
import io.deltamark.replicate.internal.value.ComparisonForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares two relations of one database in one statement: a join on the key, or with none a count
 * of each row's copies.
 */
public final class SingleQueryComparison {
  private static final Column TEXT =
      new Column("text", ColumnType.of(ColumnType.Kind.TEXT), "text", true, "");

  private final TableComparison comparison;
  private final EngineSession link;
  private final List<ColumnPair> pairs;

  public SingleQueryComparison(TableComparison comparison) {
    this.comparison = comparison;
    this.link = comparison.left().link();
    this.pairs = comparison.pairs();
  }

  /** False, with nothing fetched, if no one statement would be both right and quick. */
  boolean fetch(CandidateRows candidates) {
    List<Column> both =
        Stream.concat(comparison.columns(true).stream(), comparison.columns(false).stream())
            .toList();
    int width = pairs.size();
    if (!comparison.byKey()) {
      Optional<Sql> copies = copies();
      List<Column> columns =
          Stream.concat(
                  both.stream(),
                  Stream.of(
                      new Column("side", ColumnType.of(ColumnType.Kind.INTEGER), "int", false, "")))
              .toList();
      copies.ifPresent(
          query ->
              link.forEach(
                  query,
                  columns,
                  row -> {
                    boolean leftSide = "1".equals(row.text(2 * width));
                    candidates.add(leftSide, row, leftSide ? 0 : width);
                  }));
      return copies.isPresent();
    }
    boolean indexed =
        isKeyed(true)
            && isKeyed(false)
            && comparison.keyPairs().stream().allMatch(SingleQueryComparison::comparesNatively);
    if (sameKey().isEmpty()
        || !(indexed || link.reader().hasHashJoins())
        || hasBadKeys(true)
        || hasBadKeys(false)) {
      return false;
    }
    int key = comparison.key().get(0);
    Sql lefts = values(true, "l");
    Sql rights = values(false, "r");
    // A pair that SQL cannot compare is fetched, and compared here.
    link.forEach(
        joined(
            Sql.of("%s, %s", lefts, rights),
            Sql.of("%s, %s", nulls(), rights),
            pair -> Sql.of("1 = 1")),
        both,
        row -> {
          if (!row.isNull(key)) {
            candidates.add(true, row, 0);
          }
          if (!row.isNull(width + key)) {
            candidates.add(false, row, width);
          }
        });
    return true;
  }

  /** A query for each differing key, in columns of these names, and its flag. */
  public Sql flaggedKeysQuery(List<Sql> names, Sql flag) {
    for (boolean leftSide : List.of(true, false)) {
      if (hasBadKeys(leftSide)) {
        throw new RefusedException(
            comparison.side(leftSide).label(),
            "its key is not unique, or is NULL in some row",
            "Give another --key");
      }
    }
    if (sameKey().isEmpty()) {
      throw incomparable(comparison.keyPairs().get(0));
    }
    List<Integer> key = comparison.key();
    Sql first = Sql.of("c" + key.get(0));
    boolean full = link.reader().hasHashJoins();
    Sql keys =
        Sql.join(
            ", ",
            key.size(),
            n ->
                Sql.of(
                    full
                        ? "COALESCE(l.c" + key.get(n) + ", r.c" + key.get(n) + ") AS %s"
                        : "l.c" + key.get(n) + " AS %s",
                    names.get(n)));
    return joined(
        Sql.of(
            "%s, CAST(CASE WHEN r.%s IS NULL THEN 'I' WHEN l.%s IS NULL THEN 'D' ELSE 'U' END AS CHAR(1)) AS %s",
            keys, first, first, flag),
        Sql.of("%s, 'D'", Sql.join(", ", key, i -> Sql.of("r.c" + i))),
        pair -> {
          throw incomparable(pair);
        });
  }

  private static RefusedException incomparable(ColumnPair pair) {
    return new RefusedException(
        "column " + pair.left().name(),
        "the database cannot compare "
            + pair.left().declaredType()
            + " with "
            + pair.right().declaredType()
            + " exactly",
        "Leave it out with --exclude, or leave --into out");
  }

  private Sql joined(Sql values, Sql valuesOfRightAlone, Function<ColumnPair, Sql> ifIncomparable) {
    Sql lefts =
        comparison.left().selectNumbered(comparison.columns(true), comparison.sampleFilter(true));
    Sql rights =
        comparison
            .right()
            .selectNumbered(comparison.columns(false), comparison.sampleFilter(false));
    Sql on = sameKey().orElseThrow();
    int key = comparison.key().get(0);
    List<Sql> reasons =
        new ArrayList<>(
            List.of(Sql.of("l.c" + key + " IS NULL"), Sql.of("r.c" + key + " IS NULL")));
    IntStream.range(0, pairs.size())
        .filter(i -> !comparison.key().contains(i))
        .forEach(i -> reasons.add(differs(i).orElseGet(() -> ifIncomparable.apply(pairs.get(i)))));
    Sql differs = Sql.join(" OR ", reasons);
    if (link.reader().hasHashJoins()) {
      return Sql.of(
          "SELECT %s FROM (%s) l FULL JOIN (%s) r ON %s WHERE %s",
          values, lefts, rights, on, differs);
    }
    return Sql.of(
        "SELECT %s FROM (%s) l LEFT JOIN (%s) r ON %s WHERE %s\nUNION ALL SELECT %s FROM (%s) r LEFT JOIN (%s) l ON %s WHERE l.c"
            + key
            + " IS NULL",
        values,
        lefts,
        rights,
        on,
        differs,
        valuesOfRightAlone,
        rights,
        lefts,
        on);
  }

  private Optional<Sql> sameKey() {
    List<Sql> terms = new ArrayList<>();
    for (int i : comparison.key()) {
      ColumnPair pair = pairs.get(i);
      Optional<Sql> term =
          comparesNatively(pair)
              ? Optional.of(link.types().sameKey(pair.left(), collated(i), right(i)))
              : texts(i, (one, other) -> link.types().sameKey(TEXT, one, other));
      if (term.isEmpty()) {
        return Optional.empty();
      }
      terms.add(term.get());
    }
    return Optional.of(Sql.join(" AND ", terms));
  }

  /**
   * Two columns of one declared type can still have two collations, between which a join cannot
   * choose.
   */
  private Sql collated(int i) {
    boolean collatable =
        pairs.get(i).left().type().kind() == ColumnType.Kind.TEXT && link.reader().hasHashJoins();
    return collatable ? link.reader().bytewise(left(i)) : left(i);
  }

  private Optional<Sql> differs(int i) {
    ColumnPair pair = pairs.get(i);
    if (pair.tolerance().isPresent()) {
      Sql distance =
          pair.form() == ComparisonForm.TIMESTAMP
              ? Sql.of(
                  "%s - %s",
                  link.reader().epochSeconds(pair.left(), left(i)),
                  link.reader().epochSeconds(pair.right(), right(i)))
              : Sql.of("%s - %s", left(i), right(i));
      return exactly(i)
          .map(
              differs ->
                  Sql.of(
                      "(%s AND CASE WHEN ABS(%s) <= %s THEN 0 ELSE 1 END = 1)",
                      differs, distance, Sql.of(pair.tolerance().get().toPlainString())));
    }
    return exactly(i);
  }

  private Optional<Sql> exactly(int i) {
    ColumnPair pair = pairs.get(i);
    if (!comparesNatively(pair)) {
      return texts(i, (one, other) -> link.types().differs(TEXT, one, other));
    }
    // As integers, numbers are compared by value and not by their spelling.
    Column as =
        CanonicalValues.isNumeric(pair.left().type().kind())
            ? new Column("", ColumnType.of(ColumnType.Kind.INTEGER), "", true, "")
            : pair.left();
    return Optional.of(link.types().differs(as, left(i), right(i)));
  }

  private static boolean comparesNatively(ColumnPair pair) {
    boolean integers =
        pair.left().type().kind() == ColumnType.Kind.INTEGER
            && pair.right().type().kind() == ColumnType.Kind.INTEGER;
    // A MySQL query's type does not tell its character set.
    boolean told =
        pair.left().type().kind() != ColumnType.Kind.TEXT
            || !pair.left().declaredType().matches("(var)?char|(tiny|medium|long)text");
    return integers
        || (told
            && pair.left().declaredType().equals(pair.right().declaredType())
            && pair.left().type().kind() == pair.right().type().kind());
  }

  private Optional<Sql> texts(int i, BinaryOperator<Sql> compare) {
    ColumnPair pair = pairs.get(i);
    UnaryOperator<Sql> asText =
        value ->
            pair.form() == ComparisonForm.BYTES
                ? link.reader().sha256(value, true)
                : link.reader().bytewise(value);
    return comparison
        .hashing(true)
        .text(pair, left(i))
        .map(asText)
        .flatMap(
            one ->
                comparison
                    .hashing(false)
                    .text(pair, right(i))
                    .map(asText)
                    .map(other -> compare.apply(one, other)));
  }

  private boolean isKeyed(boolean leftSide) {
    return comparison.side(leftSide).isKeyedBy(keyColumns(leftSide));
  }

  private List<Column> keyColumns(boolean leftSide) {
    return comparison.keyPairs().stream().map(pair -> pair.of(leftSide)).toList();
  }

  /** A join would hide a key that repeats, and match no NULL. */
  private boolean hasBadKeys(boolean leftSide) {
    List<Column> key = keyColumns(leftSide);
    if (isKeyed(leftSide) && key.stream().noneMatch(Column::nullable)) {
      return false;
    }
    Sql names = Sql.join(", ", key.size(), i -> Sql.of("c" + i));
    return link.hasRows(
        Sql.of(
            "SELECT 1 AS one FROM (%s) k GROUP BY %s HAVING COUNT(*) > 1 OR %s",
            comparison.side(leftSide).selectNumbered(key, Sql.EMPTY),
            names,
            Sql.join(" OR ", key.size(), i -> Sql.of("COUNT(c" + i + ") = 0"))));
  }

  private Optional<Sql> copies() {
    Optional<Sql> one = comparison.hashing(true).rowHash(pairs);
    Optional<Sql> other = comparison.hashing(false).rowHash(pairs);
    if (one.isEmpty() || other.isEmpty()) {
      return Optional.empty();
    }
    DiffRelation left = comparison.left();
    DiffRelation right = comparison.right();
    return Optional.of(
        SqlTemplate.load(SingleQueryComparison.class, "copies")
            .with(
                "left_hashes",
                left.select(Sql.of("%s AS h, 1 AS n", one.get()), comparison.sampleFilter(true)))
            .with(
                "right_hashes",
                right.select(Sql.of("%s, -1", other.get()), comparison.sampleFilter(false)))
            .with(
                "left_rows",
                left.select(
                    Sql.of("%s, %s, 1", left.values(comparison.columns(true)), nulls()),
                    Sql.of("%s IN (SELECT h FROM dm_surplus)", one.get())))
            .with(
                "right_rows",
                right.select(
                    Sql.of("%s, %s, 2", nulls(), right.values(comparison.columns(false))),
                    Sql.of("%s IN (SELECT h FROM dm_surplus)", other.get())))
            .render());
  }

  private Sql values(boolean leftSide, String alias) {
    return Sql.join(
        ", ",
        pairs.size(),
        i -> link.rows().selectExpression(pairs.get(i).of(leftSide), Sql.of(alias + ".c" + i)));
  }

  private Sql nulls() {
    return Sql.join(", ", pairs.size(), i -> Sql.of("NULL"));
  }

  private static Sql left(int i) {
    return Sql.of("l.c" + i);
  }

  private static Sql right(int i) {
    return Sql.of("r.c" + i);
  }
}
