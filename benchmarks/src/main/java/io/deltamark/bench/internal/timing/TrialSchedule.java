package io.deltamark.bench.internal.timing;

import static java.util.Objects.requireNonNull;

import io.deltamark.bench.Variant;
import io.deltamark.bench.internal.result.TrialResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Orders the trials so that variants alternate, and has JMH time one in each iteration. JMH's own
 * parameters would run one variant after another, so a drift in speed would look like a cost.
 */
public final class TrialSchedule {
  private static final Map<String, TrialSchedule> RUNNING = new ConcurrentHashMap<>();
  private static final int WARM_UP = 0;

  private final String title;
  private final int rounds;
  private final Consumer<String> progress;
  private final List<ScheduledTrial> trials = new ArrayList<>();
  private final List<TrialResult> results = new ArrayList<>();
  private @Nullable TrialMeter meter;
  private @Nullable RuntimeException failure;

  /** The trials of one variant in one round. */
  public interface TrialSource {
    List<WriteTrial> trials(Variant variant, boolean warmUp);
  }

  private record ScheduledTrial(int round, WriteTrial trial) {}

  /** Plans a warm-up round and then the measured ones. Each starts with a different variant. */
  public TrialSchedule(
      String title,
      List<Variant> variants,
      int rounds,
      TrialSource source,
      Consumer<String> progress) {
    this.title = title;
    this.rounds = rounds;
    this.progress = progress;
    List<Variant> order = new ArrayList<>(variants);
    for (int round = WARM_UP; round <= rounds; round++) {
      for (Variant variant : order) {
        for (WriteTrial trial : source.trials(variant, round == WARM_UP)) {
          trials.add(new ScheduledTrial(round, trial));
        }
      }
      Collections.rotate(order, -1);
    }
  }

  static TrialSchedule running(String id) {
    return requireNonNull(RUNNING.get(id), "this benchmark runs only through Bench");
  }

  /** Runs every trial, and returns the results of the measured rounds. */
  public List<TrialResult> run() {
    int warmUps = (int) trials.stream().filter(scheduled -> scheduled.round() == WARM_UP).count();
    List<TrialResult> timed = new ArrayList<>();
    RunResult run = runUnderJmh(warmUps);
    for (var iteration : run.getBenchmarkResults().iterator().next().getIterationResults()) {
      double nanos = iteration.getPrimaryResult().getScore();
      timed.add(results.get(warmUps + timed.size()).withNanos(nanos));
    }
    return timed;
  }

  private RunResult runUnderJmh(int warmUps) {
    // JMH's machine-wide lock would refuse a run while anyone else uses JMH here.
    System.getProperties().putIfAbsent("jmh.ignoreLock", "true");
    String id = UUID.randomUUID().toString();
    RUNNING.put(id, this);
    try {
      return new Runner(
              new OptionsBuilder()
                  .include(Pattern.quote(WriteBenchmark.class.getName()))
                  .param("schedule", id)
                  .forks(0)
                  .warmupIterations(warmUps)
                  .measurementIterations(trials.size() - warmUps)
                  .timeout(TimeValue.days(1))
                  .shouldFailOnError(true)
                  .verbosity(VerboseMode.SILENT)
                  .build())
          .runSingle();
    } catch (RunnerException e) {
      throw failure != null ? failure : new IllegalStateException("JMH failed", e);
    } finally {
      RUNNING.remove(id);
    }
  }

  void prepareTrial() {
    int round = current().round();
    if (results.isEmpty() || trials.get(results.size() - 1).round() != round) {
      progress.accept(
          title + (round == WARM_UP ? ": warm-up" : ": run " + round + " of " + rounds));
    }
    runKeepingFailure(() -> meter = new TrialMeter(current().trial()));
  }

  void runTrial() {
    runKeepingFailure(current().trial().work);
  }

  void finishTrial() {
    if (failure == null) {
      runKeepingFailure(() -> results.add(requireNonNull(meter).finish(current().round())));
    }
  }

  private ScheduledTrial current() {
    return trials.get(results.size());
  }

  // JMH wraps a failure in exceptions of its own, so the original is kept to be rethrown.
  private void runKeepingFailure(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }
}
