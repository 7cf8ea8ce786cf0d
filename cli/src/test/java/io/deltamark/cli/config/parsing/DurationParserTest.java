package io.deltamark.cli.config.parsing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.core.RefusedException;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationParserTest {
  @ParameterizedTest
  @CsvSource({
    "0, PT0S",
    "100ms, PT0.1S",
    "1.5s, PT1.5S",
    "5M, PT5M",
    "1h 30m, PT1H30M",
    "' 7 Days ', P7D",
    "2w, P14D"
  })
  void timesAreReadAsPeopleWriteThem(String text, Duration expected) {
    assertThat(DurationParser.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "7", "-1s", "1,5s", "1 month", "1s 5", "d", "999999999999w"})
  void whatIsUnclearIsRefused(String text) {
    assertThatThrownBy(() -> DurationParser.parse(text)).isInstanceOf(RefusedException.class);
  }

  @Property(seed = "1", tries = 500)
  void anyTextIsATimeOrRefused(
      @ForAll @Chars({'0', '9', '.', ' ', '-', 'm', 's', 'w'}) @StringLength(max = 16)
          String text) {
    try {
      assertThat(DurationParser.parse(text)).isBetween(Duration.ZERO, Duration.ofDays(36_500));
    } catch (RefusedException e) {
      assertThat(e).hasMessageContaining(text);
    }
  }
}
