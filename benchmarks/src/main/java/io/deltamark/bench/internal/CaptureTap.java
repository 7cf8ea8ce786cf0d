package io.deltamark.bench.internal;

import static java.util.Objects.requireNonNull;

import io.deltamark.bench.Variant;
import io.deltamark.capture.Installer;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Registry;
import io.deltamark.core.internal.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * One of Deltamark's modes, put there by the real installer. It counts what a pull would read, with
 * no pull: that could not see into a transaction that is about to be rolled back.
 */
final class CaptureTap implements Tap {
  private final Scratch scratch;
  private final Capture capture;

  CaptureTap(Scratch scratch, TableName table, CaptureOptions options) {
    this.scratch = scratch;
    Installer.of(scratch.database())
        .install(CaptureRules.none().and(TableSelector.of(List.of(table)), options));
    this.capture =
        requireNonNull(
            Registry.current(new Registry(scratch.session(), table.schema()).read()).get(table));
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
  public List<TableName> logs() {
    return capture.logNames().stream().map(this::own).toList();
  }

  @Override
  public LongSupplier watch(Operation operation) {
    BenchSql sql = scratch.sql();
    if (operation == Operation.DELETE || sql.logsWrites(capture.mode().id())) {
      return Tap.growth(
          scratch.session(),
          sql.template("count-logged")
              .with("key_log", scratch.quote(own(OwnNames.keyLog(capture.name()))))
              .with("gone", Sql.number(operation == Operation.DELETE ? 1 : 0))
              .render());
    }
    String receipts = OwnNames.receipts(capture.name());
    Sql hasReceipt =
        capture.has(receipts)
            ? Sql.of("t.dm_txid IN (SELECT r.txid FROM %s r)", scratch.quote(own(receipts)))
            : Sql.EMPTY;
    return Stamps.watch(scratch, capture.table(), sql.stampColumn(capture.mode().id()), hasReceipt);
  }

  private TableName own(String name) {
    return new TableName(capture.home(), scratch.session().dialect().fold(name));
  }
}
