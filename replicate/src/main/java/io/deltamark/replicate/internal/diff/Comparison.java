package io.deltamark.replicate.internal.diff;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.internal.TableFailure;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What is compared.
 *
 * @param key the indexes of the key's pairs
 * @param byKey whether rows are matched by their key; if not, by all their values, with copies
 *     counted
 * @param updates whether a changed row is one difference, or a DEL and a NEW
 * @param sample the share of the keys that is looked at
 */
public record Comparison(
    Relation left,
    Relation right,
    List<Pair> pairs,
    List<Integer> key,
    boolean byKey,
    boolean updates,
    double sample) {
  public Comparison {
    pairs =
        pairs.stream()
            .map(
                pair ->
                    pair.writtenAs(Notation.of(pair, left.link().types(), right.link().types())))
            .toList();
  }

  /** Compares, inside the transactions that the links have open. */
  public Findings run(boolean withDeletes) {
    return TableFailure.withinHeap(left::label, () -> compare(withDeletes));
  }

  private Findings compare(boolean withDeletes) {
    try (Candidates candidates = new Candidates(this)) {
      left.link().reads().planScans();
      right.link().reads().planScans();
      if (!inOneSession() || !new OneStatement(this).fetch(candidates)) {
        new Buckets(this).fetch(candidates);
      }
      return candidates.match(withDeletes);
    }
  }

  @SuppressWarnings("ReferenceEquality") // A link is its connection.
  public boolean inOneSession() {
    return left.link() == right.link();
  }

  Relation side(boolean leftSide) {
    return leftSide ? left : right;
  }

  List<Column> columns(boolean leftSide) {
    return pairs.stream().map(pair -> pair.of(leftSide)).toList();
  }

  List<Pair> keyPairs() {
    return key.stream().map(pairs::get).toList();
  }

  /** The indexes of the pairs by which rows are matched, the key's first. */
  List<Integer> matched() {
    return byKey
        ? key
        : Stream.concat(key.stream(), IntStream.range(0, pairs.size()).boxed()).distinct().toList();
  }

  /** The pairs that decide a row's bucket. */
  List<Pair> bucketed() {
    return key.isEmpty() ? pairs : keyPairs();
  }

  Hashing hashing(boolean leftSide) {
    return new Hashing(
        side(leftSide).link(),
        leftSide,
        left.link().dialect().id().equals(right.link().dialect().id()));
  }

  /** Whether both servers put equal keys in one bucket, and so can draw a sample themselves. */
  boolean samplesInSql() {
    return sample < 1
        && hashing(true).bucket(bucketed()).isPresent()
        && hashing(false).bucket(bucketed()).isPresent()
        && bucketed().stream()
            .allMatch(
                pair ->
                    switch (pair.form()) {
                      case NUMBER, TIMESTAMP, BYTES, TRIMMED -> true;
                      case TEXT ->
                          Stream.of(pair.left(), pair.right())
                              .allMatch(
                                  column ->
                                      Set.of(
                                              ColumnType.Kind.TEXT,
                                              ColumnType.Kind.UUID,
                                              ColumnType.Kind.DATE)
                                          .contains(column.type().kind()));
                      case SINGLE, DOUBLE -> false;
                    });
  }

  /** The buckets below this one are in the sample. */
  int sampledBuckets() {
    return (int) Math.ceil(sample * Hashing.BUCKETS);
  }

  /** The condition on {@code t} for the rows of the sample; empty for all rows. */
  Sql sampled(boolean leftSide) {
    return samplesInSql()
        ? Sql.of(
            "%s < %s",
            hashing(leftSide).bucket(bucketed()).orElseThrow(), Sql.number(sampledBuckets()))
        : Sql.EMPTY;
  }
}
