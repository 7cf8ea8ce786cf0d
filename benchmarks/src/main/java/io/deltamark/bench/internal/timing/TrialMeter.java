package io.deltamark.bench.internal.timing;

import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.result.TrialResult;
import io.deltamark.bench.internal.scratch.BenchDialect;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.Session;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** Takes the readings around one trial, and checks that its changes were captured. */
final class TrialMeter {
  private final WriteTrial trial;
  private final BenchDialect sql;
  private final TableName table;
  private final Map<WriteTrial.WrittenRows, LongSupplier> watches = new LinkedHashMap<>();
  private final Optional<BenchDialect.UpdateCounts> updatesBefore;
  private final OptionalLong logBefore;

  /** Prepares the trial and takes the first readings. */
  TrialMeter(WriteTrial trial) {
    this.trial = trial;
    VariantTable first = trial.changes().get(0).target();
    this.sql = first.scratch().benchDialect();
    this.table = first.table();
    trial.before().run();
    DmlOperation operation = trial.task().operation();
    for (WriteTrial.WrittenRows changes : trial.changes()) {
      changes.target().tap().ifPresent(tap -> watches.put(changes, tap.startCounting(operation)));
    }
    this.updatesBefore =
        operation == DmlOperation.UPDATE
            ? sql.updateCounts(trial.writers(), table)
            : Optional.empty();
    this.logBefore = sql.logPosition(trial.writers());
  }

  /** The readings once the work is done, all but the time. */
  TrialResult finish(int round) {
    OptionalLong logBytes = logSince(sql, trial.writers(), logBefore);
    long captured = 0;
    for (Map.Entry<WriteTrial.WrittenRows, LongSupplier> watch : watches.entrySet()) {
      captured += check(watch.getKey(), watch.getValue().getAsLong());
    }
    TrialResult sample =
        new TrialResult(
            trial.task(),
            trial.variant(),
            round,
            trial.rows(),
            captured,
            0,
            logBytes,
            updatesBefore.map(this::hotShare).orElse(OptionalDouble.empty()),
            TrialResult.DeferredCost.NONE);
    return trial.after().apply(sample);
  }

  static OptionalLong logSince(BenchDialect sql, List<Session> writers, OptionalLong before) {
    OptionalLong now = before.isPresent() ? sql.logPosition(writers) : before;
    return now.isPresent() ? OptionalLong.of(now.getAsLong() - before.getAsLong()) : now;
  }

  private long check(WriteTrial.WrittenRows changes, long recorded) {
    if (recorded < changes.rows()) {
      throw FailureException.lasting(
          trial.variant() + " on " + changes.target().table(),
          "%s wrote %s rows, but %s were captured"
              .formatted(trial.task().id(), changes.rows(), recorded),
          "No timing is reported. Check that nothing disables triggers in this database",
          null);
    }
    return recorded;
  }

  // Sessions publish their counts with a delay, and may have counting switched off.
  private OptionalDouble hotShare(BenchDialect.UpdateCounts before) {
    Backoff backoff =
        new Backoff(Duration.ofMillis(5), Duration.ofMillis(200), Duration.ofSeconds(2));
    do {
      BenchDialect.UpdateCounts now = sql.updateCounts(trial.writers(), table).orElse(before);
      long all = now.all() - before.all();
      if (all >= trial.rows()) {
        return OptionalDouble.of((double) (now.hot() - before.hot()) / all);
      }
    } while (backoff.pause());
    return OptionalDouble.empty();
  }
}
