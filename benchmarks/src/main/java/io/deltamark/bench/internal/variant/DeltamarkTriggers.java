package io.deltamark.bench.internal.variant;

import static java.util.Objects.requireNonNull;

import io.deltamark.bench.Variant;
import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.scratch.BenchDialect;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.scratch.VariantTriggers;
import io.deltamark.capture.Installer;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * One of Deltamark's modes, put there by the real installer. It counts what a pull would read, with
 * no pull: that could not see into a transaction that is about to be rolled back.
 */
final class DeltamarkTriggers implements VariantTriggers {
  private final ScratchSchema scratch;
  private final Capture capture;

  DeltamarkTriggers(ScratchSchema scratch, TableName table, CaptureOptions options) {
    this.scratch = scratch;
    Installer.of(scratch.database())
        .install(CaptureRules.none().and(TableSelector.of(List.of(table)), options));
    this.capture =
        requireNonNull(
            Registry.currentByTable(new Registry(scratch.session(), table.schema()).readExisting())
                .get(table));
  }

  /** What {@code install} is told for a variant that is one of the modes. */
  static Optional<CaptureOptions> options(Variant variant) {
    return switch (variant) {
      case STAMP, PARENT_ONLY -> Optional.of(CaptureOptions.of(CaptureMode.STAMP));
      case STAMP_NO_INDEX -> Optional.of(CaptureOptions.of(CaptureMode.STAMP).withIndex(false));
      case LOG -> Optional.of(CaptureOptions.of(CaptureMode.LOG));
      case CLOCK -> Optional.of(CaptureOptions.of(CaptureMode.CLOCK));
      case NONE, CLASSIC, PGQ -> Optional.empty();
    };
  }

  @Override
  public List<TableName> auditTables() {
    return capture.logTableNames().stream().map(this::own).toList();
  }

  @Override
  public LongSupplier startCounting(DmlOperation operation) {
    BenchDialect sql = scratch.benchDialect();
    if (operation == DmlOperation.DELETE || sql.logsChangedKeys(capture.mode().id())) {
      return VariantTriggers.countGrowth(
          scratch.session(),
          sql.template("count-logged")
              .with("key_log", scratch.quote(own(ReservedNames.keyLog(capture.name()))))
              .with("gone", Sql.number(operation == DmlOperation.DELETE ? 1 : 0))
              .render());
    }
    String receipts = ReservedNames.receipts(capture.name());
    Sql hasReceipt =
        capture.hasObject(receipts)
            ? Sql.of("t.dm_txid IN (SELECT r.txid FROM %s r)", scratch.quote(own(receipts)))
            : Sql.EMPTY;
    return StampedRowCounter.start(
        scratch, capture.table(), sql.stampColumn(capture.mode().id()), hasReceipt);
  }

  private TableName own(String name) {
    return new TableName(capture.home(), scratch.session().dialect().foldCase(name));
  }
}
