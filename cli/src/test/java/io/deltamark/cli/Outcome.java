package io.deltamark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.core.text.Json;
import java.util.List;
import java.util.Map;

/** How a command ended. */
record Outcome(int code, String out, String err) {
  Outcome done() {
    assertThat(code).as("exit code after: %s", err).isZero();
    return this;
  }

  /** Asserts this exit code and a single line of error with these words in it. */
  Outcome failed(int expected, String... words) {
    assertThat(code).as("exit code after: %s", err).isEqualTo(expected);
    assertThat(err.strip()).startsWith("deltamark: ").hasLineCount(1).contains(words);
    return this;
  }

  Map<String, Object> json() {
    return Json.parseObject(out);
  }

  /** The objects in one of the JSON report's arrays. */
  List<Map<String, Object>> json(String array) {
    return Json.array(json().get(array)).stream().map(Json::object).toList();
  }

  /** A successful pull's changes, each like {@code upsert orders {id=1}}. */
  List<String> changes() {
    return done()
        .out
        .lines()
        .map(Json::parseObject)
        .filter(line -> !line.get("op").equals("watermark"))
        .map(
            line ->
                (line.get("op")
                        + " "
                        + line.get("table")
                        + " "
                        + line.getOrDefault("key", line.getOrDefault("where", "")))
                    .strip())
        .toList();
  }

  String watermark() {
    List<String> lines = out.lines().toList();
    return Json.text(Json.parseObject(lines.get(lines.size() - 1)).get("watermark"));
  }
}
