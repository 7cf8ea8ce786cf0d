package io.deltamark.replicate.internal.merge;

import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.diff.RowHashSql;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.engine.MergeWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs merges inside the link's transaction. */
public final class MergeRunner {
  private final EngineSession link;
  private final Instant now;

  /** {@code now} is the time for marks and versions. */
  public MergeRunner(EngineSession link, Instant now) {
    this.link = link;
    this.now = now;
  }

  /** The foreign keys that lead to a table or from it. */
  public static List<Dictionary.ForeignKey> foreignKeys(EngineSession link, TableName table) {
    Set<TableName> holders = new TreeSet<>(link.writer().referencingTables(table));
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
      List<StagedChanges> merges,
      Function<TableName, List<Dictionary.ForeignKey>> inForce,
      Runnable beforeReinserting) {
    List<StagedChanges> needed = merges.stream().filter(merge -> !holdsTheSameRows(merge)).toList();
    if (needed.isEmpty()) {
      return Counts.NONE;
    }
    link.session().execute(Sql.of("SAVEPOINT deltamark_merge"));
    try {
      if (needed.stream()
          .noneMatch(
              merge ->
                  new MergeStatements(link, merge, now)
                      .rowsNeedingReinsert()
                      .filter(link::hasRows)
                      .isPresent())) {
        return attempt(needed, inForce, false);
      }
    } catch (FailureException e) {
      if (e.sqlCause().filter(link.writer()::isDuplicate).isEmpty()) {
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
  public long countUnapplied(StagedChanges merge) {
    MergeStatements sql = new MergeStatements(link, merge, now);
    return Stream.concat(sql.countUnappliedRows().stream(), sql.countUnappliedDeletes().stream())
        .mapToLong(count -> link.session().one(count, row -> row.getLong(1)))
        .sum();
  }

  private Counts attempt(
      List<StagedChanges> merges,
      Function<TableName, List<Dictionary.ForeignKey>> inForce,
      boolean afterDuplicate) {
    List<MergeWriter.TableSteps> tables = new ArrayList<>();
    for (StagedChanges merge : merges) {
      TableName table = merge.destination().table().name();
      List<MergeWriter.Step> steps =
          new MergeStatements(link, merge, now)
              .steps(
                  afterDuplicate
                      ? Optional.of(link.writer().constraints(table))
                      : Optional.empty());
      if (!steps.isEmpty()) {
        tables.add(
            new MergeWriter.TableSteps(
                table, steps, !merge.destination().key().isEmpty(), inForce.apply(table)));
      }
    }
    return link.writer().run(tables, afterDuplicate);
  }

  /** A table with no key can only be replaced, which is spared if nothing would change. */
  private boolean holdsTheSameRows(StagedChanges merge) {
    if (!merge.whole() || !merge.destination().key().isEmpty() || merge.rows().isEmpty()) {
      return false;
    }
    StagingTable rows = merge.rows().get();
    Optional<String> staged = RowHashSql.tableChecksum(link, rows.table(), rows.columns());
    return staged.isPresent()
        && staged.equals(
            RowHashSql.tableChecksum(link, merge.destination().rows(), rows.columns()));
  }

  private static FailureException explained(List<StagedChanges> merges, FailureException failure) {
    return failure.isRetryable()
        ? failure
        : FailureException.lasting(
            merges.size() == 1 ? merges.get(0).destination().table().name() : failure.object(),
            "the changes were refused: " + failure.problem(),
            "None of them was applied",
            failure.getCause());
  }
}
