package io.deltamark.bench.internal.variant;

import io.deltamark.bench.Variant;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.scratch.VariantTriggers;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** A scratch table with a variant's triggers, or with none. */
public record VariantTable(ScratchSchema scratch, TableName table, Optional<VariantTriggers> tap) {
  /** Puts a variant's triggers on a new table. */
  public static VariantTable install(ScratchSchema scratch, TableName table, Variant variant) {
    scratch.disableAutoMaintenance(table);
    Optional<VariantTriggers> tap =
        switch (variant) {
          case NONE -> Optional.empty();
          case CLASSIC -> Optional.of(new ClassicTriggers(scratch, table));
          case PGQ ->
              scratch
                  .benchDialect()
                  .pgqInstaller(scratch.session(), false)
                  .map(q -> q.installOn(scratch, table));
          case STAMP, STAMP_NO_INDEX, LOG, CLOCK, PARENT_ONLY ->
              DeltamarkTriggers.options(variant)
                  .map(options -> new DeltamarkTriggers(scratch, table, options));
        };
    if (tap.isEmpty() && variant != Variant.NONE) {
      throw new IllegalStateException(variant + " is not available");
    }
    return new VariantTable(scratch, table, tap);
  }

  public Sql quoted() {
    return scratch.quote(table);
  }

  public List<TableName> auditTables() {
    return tap.map(VariantTriggers::auditTables).orElse(List.of());
  }

  void truncateAuditTables() {
    auditTables().forEach(scratch::truncate);
  }

  /** Empties the table and its logs. */
  public void truncate() {
    scratch.truncate(table);
    truncateAuditTables();
  }

  /** Readies a filled table for a run: its logs are empty and no work is left over. */
  public void prepareForRun() {
    truncateAuditTables();
    scratch.finishDeferredWork(table);
  }
}
