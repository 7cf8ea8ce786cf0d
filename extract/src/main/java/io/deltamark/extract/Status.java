package io.deltamark.extract;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The state of capture in one database. */
public record Status(List<TableStatus> tables, List<ConsumerStatus> consumers) {
  /**
   * One captured table.
   *
   * @param problem why it cannot be pulled, with the repair; empty if it is healthy
   * @param auditRows counting each key of an array
   */
  public record TableStatus(
      TableName table,
      CaptureMode mode,
      boolean paused,
      Optional<Finding> problem,
      long auditRows,
      long auditBytes) {}

  /**
   * One named consumer.
   *
   * @param lag the age of the oldest change that it has not committed; zero if it has them all
   * @param neededAuditRows the audit rows that it has not finished with
   * @param holdsPurgeOf the tables where it is furthest behind and still needs audit rows
   * @param lagIsUpperBound whether that age is unknown, and {@code lag} is the most that it can be
   */
  public record ConsumerStatus(
      String name,
      List<TableName> tables,
      Duration lag,
      long neededAuditRows,
      List<TableName> holdsPurgeOf,
      boolean lagIsUpperBound) {
    /** A consumer whose lag is exact. */
    public ConsumerStatus(
        String name,
        List<TableName> tables,
        Duration lag,
        long neededAuditRows,
        List<TableName> holdsPurgeOf) {
      this(name, tables, lag, neededAuditRows, holdsPurgeOf, false);
    }
  }
}
