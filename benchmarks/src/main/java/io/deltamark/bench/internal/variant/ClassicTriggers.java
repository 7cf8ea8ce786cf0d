package io.deltamark.bench.internal.variant;

import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.scratch.VariantTriggers;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.function.LongSupplier;

/** The pair of row triggers that people write by hand, on a table keyed by object_id. */
final class ClassicTriggers implements VariantTriggers {
  private final ScratchSchema scratch;
  private final TableName table;
  private final TableName audit;

  ClassicTriggers(ScratchSchema scratch, TableName table) {
    this.scratch = scratch;
    this.table = table;
    this.audit = scratch.companionOf(table, "gone");
    scratch.run(
        scratch
            .template("classic")
            .with("table", scratch.quote(table))
            .with("audit", scratch.quote(audit))
            .with("on_insert", scratch.quote(scratch.companionOf(table, "bi")))
            .with("on_write", scratch.quote(scratch.companionOf(table, "bu")))
            .with("on_delete", scratch.quote(scratch.companionOf(table, "ad"))));
  }

  @Override
  public List<TableName> auditTables() {
    return List.of(audit);
  }

  @Override
  public LongSupplier startCounting(DmlOperation operation) {
    return operation == DmlOperation.DELETE
        ? VariantTriggers.countGrowth(() -> scratch.countRows(audit))
        : VariantTriggers.countStamped(scratch, table, "last_modified", Sql.EMPTY);
  }
}
