package io.deltamark.replicate.internal.diff;

import io.deltamark.core.Column;
import io.deltamark.core.internal.sql.Sql;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The integer keys that can be in some buckets. Where keys are dense, looking these up spares the
 * table a second scan.
 *
 * @param remainders those that the buckets' keys leave, whatever their sign
 */
record BucketKeyLookup(Sql key, long least, long greatest, List<Integer> remainders) {
  private static final int ROWS_SCANNED_PER_LOOKUP = 10;

  /** Leaves room to add to a key, and to take one from another. */
  private static final int MOST_BITS = 61;

  /** Empty if a scan of the side's rows would be as quick. */
  static Optional<BucketKeyLookup> of(
      DiffRelation side, Column key, List<Integer> buckets, long rows) {
    if (rows == 0 || !side.isKeyedBy(List.of(key))) {
      return Optional.empty();
    }
    Sql reference = side.reference(key);
    List<BigInteger> ends =
        side.link()
            .session()
            .one(
                Sql.of("SELECT MIN(%s), MAX(%s) FROM %s t", reference, reference, side.from()),
                row ->
                    List.of(
                        row.getBigDecimal(1).toBigInteger(), row.getBigDecimal(2).toBigInteger()));
    if (ends.stream().anyMatch(end -> end.bitLength() > MOST_BITS)) {
      return Optional.empty();
    }
    long least = ends.get(0).longValueExact();
    long greatest = ends.get(1).longValueExact();
    double lookups = ((double) (greatest - least) / RowHashSql.BUCKETS + 1) * buckets.size();
    return lookups * ROWS_SCANNED_PER_LOOKUP > (double) rows
        ? Optional.empty()
        : Optional.of(
            new BucketKeyLookup(
                reference, least, greatest, buckets.stream().map(RowHashSql::remainder).toList()));
  }

  /** Gives conditions that between them pick each of the keys once. */
  void forEachCondition(int mostInList, Consumer<Sql> action) {
    List<Long> keys = new ArrayList<>();
    Runnable flush =
        () -> {
          action.accept(Sql.of("%s IN (%s)", key, Sql.join(",", keys, each -> Sql.number(each))));
          keys.clear();
        };
    for (long start = Math.floorDiv(least, RowHashSql.BUCKETS) * RowHashSql.BUCKETS;
        start <= greatest;
        start += RowHashSql.BUCKETS) {
      for (int remainder : remainders) {
        long next = start + (start < 0 ? Math.floorMod(-remainder, RowHashSql.BUCKETS) : remainder);
        if (next >= least && next <= greatest) {
          keys.add(next);
        }
        if (keys.size() == mostInList) {
          flush.run();
        }
      }
    }
    if (!keys.isEmpty()) {
      flush.run();
    }
  }
}
