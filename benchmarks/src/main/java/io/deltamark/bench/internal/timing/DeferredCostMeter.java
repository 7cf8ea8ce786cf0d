package io.deltamark.bench.internal.timing;

import io.deltamark.bench.internal.result.TrialResult;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Measures what a trial's writes cost later: their room, and sealing and purging them. */
public final class DeferredCostMeter {
  private final VariantTable target;
  private final ScratchSchema scratch;
  private final boolean countsTable;
  private long bytesBefore;

  private record MaintenanceCost(long nanos, long logBytes) {}

  /** With {@code countsTable}, the table's own growth counts; else only that of its logs. */
  public DeferredCostMeter(VariantTable target, boolean countsTable) {
    this.target = target;
    this.scratch = target.scratch();
    this.countsTable = countsTable;
  }

  public void start() {
    bytesBefore = bytes();
  }

  public TrialResult.DeferredCost finish() {
    long stored = bytes() - bytesBefore;
    if (target.auditTables().stream().allMatch(this::isEmpty)) {
      return new TrialResult.DeferredCost(stored, 0, 0);
    }
    // The second pass has nothing to do, and shows what connecting and the catalog cost.
    MaintenanceCost busy = upkeep();
    MaintenanceCost idle = upkeep();
    return new TrialResult.DeferredCost(
        stored,
        Math.max(0, busy.nanos() - idle.nanos()),
        Math.max(0, busy.logBytes() - idle.logBytes()));
  }

  private boolean isEmpty(TableName log) {
    return scratch
        .session()
        .one(Sql.of("SELECT COUNT(*) FROM %s", scratch.quote(log)), row -> row.getLong(1) == 0);
  }

  private long bytes() {
    return Stream.concat(
            target.auditTables().stream(), countsTable ? Stream.of(target.table()) : Stream.empty())
        .mapToLong(table -> scratch.benchDialect().tableBytes(scratch.session(), table))
        .sum();
  }

  private MaintenanceCost upkeep() {
    List<Session> sessions = List.of(scratch.session());
    Extractor extractor = Extractor.of(scratch.database());
    TableSelector table = TableSelector.of(List.of(target.table()));
    OptionalLong logBefore = scratch.benchDialect().logPosition(sessions);
    long started = System.nanoTime();
    // Starting a pull seals; nothing is read.
    extractor.pull(PullRequest.since(Watermark.NONE).withTables(table)).close();
    extractor.purge(table, Duration.ZERO, true);
    long nanos = System.nanoTime() - started;
    return new MaintenanceCost(
        nanos, TrialMeter.logSince(scratch.benchDialect(), sessions, logBefore).orElse(0));
  }
}
