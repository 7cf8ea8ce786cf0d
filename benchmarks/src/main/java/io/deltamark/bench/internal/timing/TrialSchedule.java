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
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Trials in the order in which JMH times them, one to an iteration. JMH's own parameters would run
 * all of one variant and then all of the next, and a drift of the machine would pass for a cost.
 */
public final class TrialSchedule {
  private static final Map<String, TrialSchedule> RUNNING = new ConcurrentHashMap<>();
  private static final int WARM_UP = 0;

  private final String title;
  private final int rounds;
  private final Consumer<String> progress;
  private final List<ScheduledTrial> slots = new ArrayList<>();
  private final List<TrialResult> samples = new ArrayList<>();
  private @Nullable TrialMeter meter;
  private @Nullable RuntimeException failure;

  /** The trials of one variant in one round. */
  public interface TrialSource {
    List<WriteTrial> trials(Variant variant, boolean warmUp);
  }

  private record ScheduledTrial(int round, WriteTrial trial) {}

  /** A warm-up round and then the measured ones, in each of which another variant goes first. */
  public TrialSchedule(
      String title,
      List<Variant> variants,
      int rounds,
      TrialSource turn,
      Consumer<String> progress) {
    this.title = title;
    this.rounds = rounds;
    this.progress = progress;
    List<Variant> order = new ArrayList<>(variants);
    for (int round = WARM_UP; round <= rounds; round++) {
      for (Variant variant : order) {
        for (WriteTrial trial : turn.trials(variant, round == WARM_UP)) {
          slots.add(new ScheduledTrial(round, trial));
        }
      }
      Collections.rotate(order, -1);
    }
  }

  static TrialSchedule running(String id) {
    return requireNonNull(RUNNING.get(id), "this benchmark runs only through Bench");
  }

  /** Runs every trial, and returns the samples of the measured rounds. */
  public List<TrialResult> run() {
    int warmUps = (int) slots.stream().filter(slot -> slot.round() == WARM_UP).count();
    List<TrialResult> timed = new ArrayList<>();
    for (IterationResult iteration :
        time(warmUps).getBenchmarkResults().iterator().next().getIterationResults()) {
      timed.add(
          samples.get(warmUps + timed.size()).withNanos(iteration.getPrimaryResult().getScore()));
    }
    return timed;
  }

  private RunResult time(int warmUps) {
    // JMH's lock file is shared by all users of a machine, and the server is what is measured.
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
                  .measurementIterations(slots.size() - warmUps)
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
    if (samples.isEmpty() || slots.get(samples.size() - 1).round() != round) {
      progress.accept(
          title + (round == WARM_UP ? ": warm-up" : ": run " + round + " of " + rounds));
    }
    remembering(() -> meter = new TrialMeter(current().trial()));
  }

  void runTrial() {
    remembering(current().trial().work());
  }

  void finishTrial() {
    if (failure == null) {
      remembering(() -> samples.add(requireNonNull(meter).finish(current().round())));
    }
  }

  private ScheduledTrial current() {
    return slots.get(samples.size());
  }

  // JMH buries the cause under wrappers of its own.
  private void remembering(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }
}
