package io.deltamark.bench.pull.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ExpectedRowsTest {
  private static final String WATERMARK = "{\"op\":\"watermark\",\"watermark\":\"w\"}";
  private static final String DELETE = "{\"op\":\"delete\",\"key\":{\"object_id\":9}}";

  @Test
  void aCompletePullPassesInAnyOrder() {
    assertThatCode(() -> check(List.of(DELETE, row(2, 7), row(1, 6), WATERMARK)))
        .doesNotThrowAnyException();
  }

  static Stream<Arguments> wrongOutputs() {
    return Stream.of(
        Arguments.of("1 rows and 0 deletes are missing", List.of(DELETE, row(1, 6), WATERMARK)),
        Arguments.of("0 rows and 1 deletes are missing", List.of(row(1, 6), row(2, 7), WATERMARK)),
        Arguments.of("came twice", List.of(DELETE, row(1, 6), row(1, 6), WATERMARK)),
        Arguments.of(
            "had not changed", List.of(DELETE, row(1, 6), row(2, 7), row(3, 8), WATERMARK)),
        Arguments.of("out of date", List.of(DELETE, row(1, 6), row(2, 2), WATERMARK)),
        Arguments.of(
            "cut short", List.of(DELETE, row(1, 6), row(2, 7).replace("}", ""), WATERMARK)),
        Arguments.of("lacks", List.of("{\"op\":\"upsert\",\"key\":{\"object_id\":1}}")),
        Arguments.of("does not end in a watermark", List.of(DELETE, row(1, 6), row(2, 7))));
  }

  @ParameterizedTest
  @MethodSource("wrongOutputs")
  void aWrongOutputIsNamed(String problem, List<String> lines) {
    assertThatThrownBy(() -> check(lines)).hasMessageContaining(problem);
  }

  private static String row(int id, int revisedId) {
    return "{\"object_id\":" + id + ",\"data_object_id\":" + revisedId + ",\"sharded\":\"N\"}";
  }

  private static void check(List<String> lines) throws IOException {
    ExpectedRows expected = ExpectedRows.all(2, 5);
    expected.deletes().set(9);
    expected.checkPull(new ByteArrayInputStream(String.join("\n", lines).getBytes(UTF_8)));
  }
}
