package io.deltamark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What cron, Airflow and Kubernetes need of a run. */
class SchedulerTest extends ShopFixture {
  @Test
  void theSummaryTellsEachTablesChangesAndWhyOneWasReset() {
    install();
    pull().done();
    sql("DELETE FROM orders WHERE id = 2; UPDATE orders SET total = 1");

    Outcome pull = run("pull --state state --reload customers --summary run.json");

    assertThat(pull.changes())
        .containsExactly(
            "reset customers",
            "upsert customers {id=1}",
            "delete orders {id=2}",
            "upsert orders {id=1}");
    assertThat(summary())
        .containsAllEntriesOf(
            Map.of("version", 1, "outcome", "done", "exit_code", 0, "warnings", List.of()));
    assertThat(Instant.parse(Json.text(summary().get("started_at"))))
        .isBeforeOrEqualTo(Instant.parse(Json.text(summary().get("finished_at"))));
    assertThat(Json.array(summary().get("tables")).stream().map(Json::object))
        .satisfiesExactly(
            customers ->
                assertThat(customers)
                    .containsAllEntriesOf(
                        Map.of(
                            "schema",
                            "public",
                            "table",
                            "customers",
                            "upserts",
                            1,
                            "deletes",
                            0,
                            "reset",
                            true))
                    .containsKey("reset_reason"),
            orders ->
                assertThat(orders)
                    .containsAllEntriesOf(
                        Map.of("table", "orders", "upserts", 1, "deletes", 1, "reset", false)));
    assertThat(pull().changes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "pull --no-such-flag, 2, refused",
    "pull --config missing.yaml, 2, refused",
    "pull --reload nothing, 2, refused",
    "sync, 2, refused",
    "pull --state state, 3, stale",
    "pull --url postgresql://u:secret@127.0.0.1:1/none, 4, failed"
  })
  void aFailureIsInTheSummaryAndIsALineOfJson(String command, int code, String outcome) {
    install();
    pull().done();
    sql("ALTER TABLE orders DISABLE TRIGGER USER");

    Outcome failed = run(command + " --summary run.json --log-format json");

    assertThat(failed.code()).isEqualTo(code);
    Map<String, Object> line = Json.parseObject(failed.err());
    assertThat(line).containsEntry("level", "error").containsKey("time");
    assertThat(line.get("table")).isEqualTo(code == 3 ? "orders" : null);
    assertThat(summary())
        .containsAllEntriesOf(
            Map.of(
                "outcome",
                outcome,
                "exit_code",
                code,
                "error",
                line.get("message"),
                "tables",
                List.of()));
    assertThat(read("run.json")).doesNotContain("secret");
  }

  @Test
  void aSummaryThatCannotBeWrittenIsRefusedBeforeAnythingIsPulled() {
    install();
    pull().done();
    String state = read("state");

    run("pull --state state --summary nowhere/run.json").failed(2, "folder does not exist");
    run("pull --state state --summary state").failed(2, "holds the state");

    assertThat(read("state")).isEqualTo(state);
  }

  @Test
  void aSyncsWarningsNameTheirTableAndReachTheSummary() {
    install();
    String sync =
        "sync --target-schema copy --consumer nightly --log-format json --summary run.json --target "
            + SERVER.url(database);
    run(sync).done();

    List<Map<String, Object>> lines =
        run(sync + " --tables orders").done().err().lines().map(Json::parseObject).toList();

    assertThat(lines).allSatisfy(line -> assertThat(line).containsKeys("time", "level", "message"));
    assertThat(lines)
        .filteredOn(line -> line.get("level").equals("warning"))
        .singleElement()
        .satisfies(
            warning -> {
              assertThat(warning).containsEntry("table", "customers");
              assertThat(summary()).containsEntry("warnings", List.of(warning.get("message")));
            });
  }

  @Test
  void maxLagFailsOnlyWhileAChangeWaitsAndASinglePullPurges() {
    run("install --tables orders --mode log").done();
    String pull = "pull --state state --consumer nightly --purge-older-than 0";
    run(pull).done();
    run("status --max-lag 0").done();

    sql("DELETE FROM orders");
    run("status --max-lag 5m").done();
    Outcome late = run("status --max-lag 0");
    assertThat(late.code()).isOne();
    assertThat(late.err()).contains("nightly");

    run(pull).done();
    run("status --max-lag 0").done();
    assertThat(run(pull).done().err()).contains("Purged 2 audit rows.");
  }

  private Map<String, Object> summary() {
    return Json.parseObject(read("run.json"));
  }
}
