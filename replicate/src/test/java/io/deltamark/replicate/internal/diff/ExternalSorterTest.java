package io.deltamark.replicate.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.replicate.internal.value.ComparisonForm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExternalSorterTest {
  @Test
  void entriesComeBackInOrderThroughSeveralLevelsOfFilesAndMoreThanOnce() {
    Random random = new Random(1);
    List<BigDecimal> numbers =
        Stream.generate(
                () -> BigDecimal.valueOf(random.nextInt(2001) - 1000, random.nextInt(9) - 4))
            .limit(3_000)
            .toList();
    try (ExternalSorter spool = new ExternalSorter(1_000)) {
      for (BigDecimal number : numbers) {
        byte[] text = number.toPlainString().getBytes(UTF_8);
        spool.add(
            ExternalSorter.Entry.of(
                SortKey.of(ComparisonForm.NUMBER, text), Arrays.asList(null, text)));
      }
      for (int pass = 0; pass < 2; pass++) {
        List<BigDecimal> found = new ArrayList<>();
        spool
            .sorted()
            .forEachRemaining(
                entry -> found.add(new BigDecimal(new String(entry.values().get(1), UTF_8))));
        assertThat(found)
            .usingElementComparator(Comparator.naturalOrder())
            .isEqualTo(numbers.stream().sorted().toList());
      }
    }
  }
}
