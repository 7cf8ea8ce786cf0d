package io.deltamark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MaintenanceCommandsTest extends ShopFixture {
  @Test
  void aConsumerHoldsPurgeBackUntilItAcknowledgesOrIsDropped() {
    install();
    run("pull --state state --consumer nightly").done();
    sql("DELETE FROM orders WHERE id = 1");
    assertThat(run("purge --older-than 0").done().out())
        .containsPattern("public.orders +0  nightly");
    assertThat(run("status").done().out())
        .containsPattern("public.orders +stamp +ok +1 ")
        .containsPattern("nightly +2 .* 1  public.orders");
    assertThat(run("consumers list --json").done().json("consumers"))
        .singleElement()
        .satisfies(
            consumer ->
                assertThat(consumer)
                    .containsEntry("name", "nightly")
                    .containsEntry("needed_audit_rows", 1)
                    .containsEntry(
                        "holds_purge_of", List.of(Map.of("schema", "public", "table", "orders"))));

    assertThat(pull().changes()).containsExactly("delete orders {id=1}");
    run("ack --consumer nightly --state state").done();
    assertThat(run("purge").done().out()).containsPattern("public.orders +0  -");
    assertThat(run("purge --older-than 0").done().out()).containsPattern("public.orders +1  -");

    run("ack --consumer other --watermark", pull().watermark()).done();
    sql("DELETE FROM orders");
    assertThat(run("purge --older-than 0 --force --tables orders").done().out())
        .containsPattern("public.orders +1  -")
        .doesNotContain("customers");
    run("consumers drop nightly").done();
    run("consumers drop nightly").failed(2, "nightly");
    assertThat(run("consumers list").done().out()).contains("other").doesNotContain("nightly");
  }

  @Test
  void checkFindsProblemsBeforeInstall() {
    String user = database + "_user";
    sql(
        "CREATE TABLE notes (body text); CREATE ROLE "
            + user
            + " LOGIN PASSWORD 'u'; ALTER TABLE orders OWNER TO "
            + user);
    assertThat(run("check --tables orders").done().out()).contains(SERVER.version(), "0 problems");

    Outcome outcome = run("check --json --tables orders,notes --url " + uri(user + ":u"));
    assertThat(outcome.code()).isEqualTo(1);
    assertThat(outcome.json()).containsEntry("version", 1).containsEntry("ok", false);
    assertThat(outcome.json("findings"))
        .anySatisfy(
            finding ->
                assertThat(finding)
                    .containsEntry("severity", "problem")
                    .containsEntry("object", "public.notes"))
        .anySatisfy(finding -> assertThat((String) finding.get("fix")).contains("GRANT CREATE"));
  }

  @Test
  void checkSaysWhatProtectsClockMode() {
    assertThat(run("check --tables orders --mode clock").done().out()).contains("--overlap");
    run("install --tables orders --mode clock").done();
    assertThat(run("check").done().out()).contains("--overlap");
  }

  @Test
  void aDisabledTriggerShowsEverywhereAndInstallRepairsIt() {
    install();
    pull().done();
    sql("ALTER TABLE orders DISABLE TRIGGER USER");
    assertThat(captured()).containsExactly("customers stamp ok", "orders stamp broken");
    pull().failed(3, "public.orders", "deltamark install");
    Outcome check = run("check");
    assertThat(check.code()).isEqualTo(1);
    assertThat(check.out()).contains("fix: Run `deltamark install");

    assertThat(run("install --tables orders").done().err()).contains("1 table repaired");
    run("check").done();
    assertThat(pull().changes()).startsWith("reset orders");
  }

  @Test
  void pauseAndResumeWorkAsCommandsAndAsPrintedSql() {
    install();
    pull().done();
    String pause = run("pause --tables orders --dry-run").done().out();
    String resume = run("resume --tables orders --dry-run").done().out();
    assertThat(captured()).contains("orders stamp ok");

    psql(pause);
    pull().failed(3, "public.orders", "paused");
    run("resume").done();
    assertThat(pull().changes()).startsWith("reset orders").doesNotContain("reset customers");

    run("pause").done();
    psql(resume);
    assertThat(captured()).containsExactly("customers stamp paused", "orders stamp ok");
  }
}
