package io.deltamark.bench.pull.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BenchFigureTest {
  @Test
  void aRatioIsTakenRoundByRoundAndJudgedByItsMedian() {
    BenchFigure ratio =
        BenchFigure.ratio(
            "a / b",
            new Measurements(List.of(1.0, 30.0, 4.0)),
            new Measurements(List.of(2.0, 50.0, 10.0)));

    assertThat(ratio.atMost(0.55).line())
        .containsSubsequence("a / b", "0.50x", "0.40 to 0.60, n=3", "met: at most 0.55x");
    assertThat(ratio.atMost(0.45).line()).endsWith("MISSED: at most 0.45x");
    assertThat(ratio.atLeast(0.55).missed()).isTrue();
    assertThat(ratio.missed()).isFalse();
  }

  @Test
  void aPercentileIsAValueThatWasMeasured() {
    Measurements samples =
        new Measurements(IntStream.rangeClosed(1, 200).mapToObj(i -> 201.0 - i).toList());

    assertThat(samples.percentile(99)).isEqualTo(198);
    assertThat(samples.median()).isEqualTo(100.5);
  }

  @Test
  void contendersTakeTurnsToGoFirstAndWarmUpsDoNotCount() throws Exception {
    StringBuilder order = new StringBuilder();

    List<Measurements> times =
        new RoundRobin(1, 2)
            .run(
                () -> Duration.ofMillis(order.append('a').length()),
                () -> Duration.ofMillis(order.append('b').length()));

    assertThat(order).hasToString("abbaab");
    assertThat(times)
        .extracting(Measurements::values)
        .containsExactly(List.of(4.0, 5.0), List.of(3.0, 6.0));
  }
}
