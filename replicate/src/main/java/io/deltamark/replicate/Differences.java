package io.deltamark.replicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.Column;
import io.deltamark.core.Database;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.extract.internal.output.ByteOutput;
import io.deltamark.replicate.internal.diff.SortedDifferences;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.merge.DifferenceRepair;
import io.deltamark.replicate.internal.report.RowReport;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The result of a comparison, in key order. Many are kept in temporary files until it is closed.
 * Not thread-safe.
 */
public final class Differences implements AutoCloseable {
  private final SortedDifferences findings;
  private final String left;
  private final String right;
  private final List<String> unmatched;
  private final Database rightDatabase;
  private final Optional<TableName> repairable;
  private final String leftDialect;

  Differences(
      SortedDifferences findings,
      String left,
      String right,
      List<String> unmatched,
      Database rightDatabase,
      Optional<TableName> repairable,
      String leftDialect) {
    this.findings = findings;
    this.left = left;
    this.right = right;
    this.unmatched = unmatched;
    this.rightDatabase = rightDatabase;
    this.repairable = repairable;
    this.leftDialect = leftDialect;
  }

  public Counts counts() {
    return findings.counts();
  }

  /** The left side's name, for messages. */
  public String left() {
    return left;
  }

  /** The right side's name, for messages. */
  public String right() {
    return right;
  }

  /** The columns that were compared, as the left side has them. */
  public List<Column> columns() {
    return findings.columns();
  }

  /**
   * The columns that were not compared because only one side has them, such as {@code note of
   * public.b}.
   */
  public List<String> unmatchedColumns() {
    return unmatched;
  }

  /** Visits each difference; any number of times. */
  public void forEach(Consumer<Difference> visitor) {
    findings.forEach(visitor);
  }

  /** Writes them to a stream, which it flushes and never closes. */
  public void write(ReportFormat format, OutputStream stream, ReportFormat.Style style) {
    if (format == ReportFormat.SQL) {
      ByteOutput out = new ByteOutput(stream);
      repair(
          repair -> {
            repair.script(statement -> out.raw((statement.text() + ";\n").getBytes(UTF_8)));
            return true;
          });
      out.flush();
    } else {
      RowReport.of(this).write(format, stream, style);
    }
  }

  /**
   * Applies them to the right side in one transaction, and returns what was written. Columns that
   * were not compared are left alone. A row that has changed since the comparison is overwritten.
   */
  public Counts converge() {
    return repair(DifferenceRepair::apply);
  }

  private <T> T repair(Function<DifferenceRepair, T> work) {
    TableName table =
        repairable.orElseThrow(
            () ->
                new RefusedException(
                    right,
                    "only a table as it is now can be changed, by a unique key or with none",
                    "Name the table, or let the other side win"));
    try (EngineSession link = EngineSession.open(rightDatabase)) {
      return work.apply(
          new DifferenceRepair(
              link, findings, left, table, link.dialect().id().equals(leftDialect)));
    }
  }

  @Override
  public void close() {
    findings.close();
  }
}
