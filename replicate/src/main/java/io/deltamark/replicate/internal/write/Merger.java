package io.deltamark.replicate.internal.write;

import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dictionary;
import io.deltamark.core.internal.Sql;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.Link;
import io.deltamark.replicate.internal.Writes;
import io.deltamark.replicate.internal.diff.Hashing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs merges inside the link's transaction. */
public final class Merger {
  private final Link link;
  private final Instant now;

  /** {@code now} is the time for marks and versions. */
  public Merger(Link link, Instant now) {
    this.link = link;
    this.now = now;
  }

  /** The foreign keys that lead to a table or from it. */
  public static List<Dictionary.ForeignKey> foreignKeys(Link link, TableName table) {
    Set<TableName> holders = new TreeSet<>(link.writes().children(table));
    holders.add(table);
    return link.session().dictionary().foreignKeys(holders).stream()
        .filter(key -> key.child().equals(table) || key.parent().equals(table))
        .toList();
  }

  /**
   * Returns what was written.
   *
   * @param inForce the foreign keys that the database checks for a table
   * @param beforeReinserting is run before rows are taken out and put back, and may refuse that
   */
  public Counts run(
      List<Merge> merges,
      Function<TableName, List<Dictionary.ForeignKey>> inForce,
      Runnable beforeReinserting) {
    List<Merge> needed = merges.stream().filter(merge -> !holdsTheSameRows(merge)).toList();
    if (needed.isEmpty()) {
      return Counts.NONE;
    }
    link.session().execute(Sql.of("SAVEPOINT deltamark_merge"));
    try {
      if (needed.stream()
          .noneMatch(
              merge ->
                  new MergeSql(link, merge, now).beyondUpdate().filter(link::finds).isPresent())) {
        return attempt(needed, inForce, false);
      }
    } catch (FailureException e) {
      if (e.sqlCause().filter(link.writes()::isDuplicate).isEmpty()) {
        throw explained(needed, e);
      }
    }
    link.session().execute(Sql.of("ROLLBACK TO SAVEPOINT deltamark_merge"));
    beforeReinserting.run();
    try {
      return attempt(needed, inForce, true);
    } catch (FailureException e) {
      throw explained(needed, e);
    }
  }

  /** How many of a keyed merge's rows and deleted keys the table does not agree with now. */
  public long unmet(Merge merge) {
    MergeSql sql = new MergeSql(link, merge, now);
    return Stream.concat(sql.countOfUnheldRows().stream(), sql.countOfUndeletedRows().stream())
        .mapToLong(count -> link.session().one(count, row -> row.getLong(1)))
        .sum();
  }

  private Counts attempt(
      List<Merge> merges,
      Function<TableName, List<Dictionary.ForeignKey>> inForce,
      boolean afterDuplicate) {
    List<Writes.TableSteps> tables = new ArrayList<>();
    for (Merge merge : merges) {
      TableName table = merge.destination().table().name();
      List<Writes.Step> steps =
          new MergeSql(link, merge, now)
              .steps(
                  afterDuplicate
                      ? Optional.of(link.writes().constraints(table))
                      : Optional.empty());
      if (!steps.isEmpty()) {
        tables.add(
            new Writes.TableSteps(
                table, steps, !merge.destination().key().isEmpty(), inForce.apply(table)));
      }
    }
    return link.writes().run(tables, afterDuplicate);
  }

  /** A table with no key can only be replaced, which is spared if nothing would change. */
  private boolean holdsTheSameRows(Merge merge) {
    if (!merge.whole() || !merge.destination().key().isEmpty() || merge.rows().isEmpty()) {
      return false;
    }
    Staged rows = merge.rows().get();
    Optional<String> staged = Hashing.total(link, rows.table(), rows.columns());
    return staged.isPresent()
        && staged.equals(Hashing.total(link, merge.destination().rows(), rows.columns()));
  }

  private static FailureException explained(List<Merge> merges, FailureException failure) {
    return failure.isRetryable()
        ? failure
        : FailureException.lasting(
            merges.size() == 1 ? merges.get(0).destination().table().name() : failure.object(),
            "the changes were refused: " + failure.problem(),
            "None of them was applied",
            failure.getCause());
  }
}
