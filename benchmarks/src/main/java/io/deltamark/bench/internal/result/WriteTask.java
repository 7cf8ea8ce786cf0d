package io.deltamark.bench.internal.result;

import io.deltamark.bench.Workload;
import java.util.List;

/**
 * A workload as a report shows it.
 *
 * @param id its name in JSON
 */
public record WriteTask(String id, String title, DmlOperation operation) {
  public static final WriteTask BULK_INSERT =
      of(Workload.INSERT, "INSERT … SELECT", DmlOperation.INSERT);
  public static final WriteTask BULK_UPDATE =
      of(Workload.UPDATE, "UPDATE every row and commit", DmlOperation.UPDATE);

  /** The tasks behind a forecast's figure for rows that are written in bulk. */
  public static final List<WriteTask> IN_BULK =
      List.of(
          BULK_INSERT,
          BULK_UPDATE,
          of(Workload.DELETE, "DELETE every row and commit", DmlOperation.DELETE));

  /** The tasks behind a forecast's figure for rows that are written one at a time. */
  public static final List<WriteTask> ROW_BY_ROW =
      List.of(
          new WriteTask("row-insert", "One-row INSERT statements", DmlOperation.INSERT),
          new WriteTask("row-update", "One-row UPDATE statements", DmlOperation.UPDATE),
          new WriteTask("row-delete", "One-row DELETE statements", DmlOperation.DELETE));

  public static WriteTask of(Workload workload, String title, DmlOperation operation) {
    return new WriteTask(workload.toString(), title, operation);
  }
}
