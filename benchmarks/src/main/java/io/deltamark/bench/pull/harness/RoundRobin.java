package io.deltamark.bench.pull.harness;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs contenders in turns. Each round starts with the next one, so that none is always first. */
public final class RoundRobin {
  private final int warmUps;
  private final int measured;

  public RoundRobin(int warmUps, int measured) {
    this.warmUps = warmUps;
    this.measured = measured;
  }

  /** Each contender's times in milliseconds. */
  public List<Measurements> run(TimedContender... contenders)
      throws IOException, InterruptedException {
    return runAfter(() -> {}, contenders);
  }

  /** Like {@link #run}, with work that is not timed before each round. */
  public List<Measurements> runAfter(Runnable preparation, TimedContender... contenders)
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
