package io.deltamark.replicate.internal.merge;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.Row;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.value.RowBatch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Streams source rows of one shape into a table, by the database's bulk path. For one thread. */
public final class BulkLoader {
  private final EngineSession link;
  private final MergeTarget destination;
  private final RowConverter fit;
  private final Sql table;
  private final List<Integer> all;
  private RowBatch batch;

  /** {@code table} is asked for the table once the loader knows its columns. */
  public BulkLoader(
      EngineSession link,
      MergeTarget destination,
      List<Column> source,
      boolean wholeRows,
      Map<String, Long> replaced,
      Function<List<Column>, Sql> table) {
    this.link = link;
    this.destination = destination;
    this.fit = new RowConverter(destination, source, wholeRows, link.types(), replaced);
    this.batch = new RowBatch(fit.targets());
    this.all = IntStream.range(0, fit.targets().size()).boxed().toList();
    this.table = table.apply(fit.targets());
  }

  /** Columns as CREATE TABLE lists them, for rows on their way to those columns. */
  public static Sql columnDefinitions(EngineSession link, List<Column> columns) {
    return Sql.join(
        ", ",
        columns,
        column -> Sql.of("%s %s", link.name(column), Sql.of(link.types().stagingType(column))));
  }

  StagingTable staged() {
    return new StagingTable(table, fit.targets());
  }

  public void add(Row row) {
    fit.add(row, batch);
    if (batch.isFull()) {
      send();
    }
  }

  /** Sends what is held back, and frees the memory for it. */
  public void flush() {
    send();
    batch = new RowBatch(fit.targets());
  }

  private void send() {
    try {
      if (batch.rows() > 0) {
        link.writer().load(table, batch, all, 0, batch.rows());
      }
      batch.clear();
    } catch (FailureException e) {
      if (e.isRetryable()) {
        throw e;
      }
      if (e.sqlCause().filter(link.writer()::isDuplicate).isPresent()) {
        throw FailureException.lasting(
            destination.label(),
            "two of its rows have one key in the target: " + e.problem(),
            "Make the key unique in the source, and exact in the target",
            e.getCause());
      }
      throw culprit().orElse(e);
    }
  }

  /**
   * Finds the value that the server refused, by trying each column alone and then halving the rows.
   */
  private Optional<FailureException> culprit() {
    for (int column : all) {
      int from = 0;
      int to = batch.rows();
      Optional<String> refusal = refusal(column, from, to);
      while (refusal.isPresent() && to - from > 1) {
        int middle = (from + to) / 2;
        if (refusal(column, from, middle).isPresent()) {
          to = middle;
        } else {
          from = middle;
        }
      }
      if (refusal.isPresent()) {
        return Optional.of(
            RowConverter.failure(
                destination,
                batch.row(from),
                fit.key(),
                batch.columns().get(column),
                refusal(column, from, to).orElse(refusal.get()),
                ""));
      }
    }
    return Optional.empty();
  }

  private Optional<String> refusal(int column, int from, int to) {
    link.session().rollback();
    link.writer().dropStagingTables();
    link.writer().begin();
    Sql probe =
        link.writer()
            .createStagingTable(
                "probe", columnDefinitions(link, List.of(batch.columns().get(column))), List.of());
    try {
      link.writer().load(probe, batch, List.of(column), from, to);
      return Optional.empty();
    } catch (FailureException e) {
      return Optional.of(e.problem());
    }
  }
}
