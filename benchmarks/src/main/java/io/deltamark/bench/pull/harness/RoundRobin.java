package io.deltamark.bench.pull.harness;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs contenders in turns. Each round starts with the next one, so that none is always first. */
public record RoundRobin(int warmUps, int measured) {
  /** One way to do an experiment's work. */
  public interface Contender {
    /** Does the work once, checks the result, and returns the time of the work alone. */
    Duration run() throws IOException, InterruptedException;
  }

  /** Each contender's times in milliseconds. */
  public List<Measurements> run(Contender... contenders) throws IOException, InterruptedException {
    return runAfter(() -> {}, contenders);
  }

  /** Like {@link #run}, with work that is not timed before each round. */
  public List<Measurements> runAfter(Runnable preparation, Contender... contenders)
      throws IOException, InterruptedException {
    List<List<Double>> times =
        Stream.<List<Double>>generate(ArrayList::new).limit(contenders.length).toList();
    for (int round = 0; round < warmUps + measured; round++) {
      preparation.run();
      for (int turn = 0; turn < contenders.length; turn++) {
        int contender = (round + turn) % contenders.length;
        Duration time = contenders[contender].run();
        if (round >= warmUps) {
          times.get(contender).add(time.toNanos() / 1e6);
        }
      }
    }
    return times.stream().map(Measurements::new).toList();
  }
}
