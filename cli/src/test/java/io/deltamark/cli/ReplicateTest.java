package io.deltamark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.core.Database;
import io.deltamark.core.FailureException;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The commands sync, diff, converge, scans and squash. */
class ReplicateTest extends ShopFixture {
  private String mirror() {
    sql("CREATE DATABASE " + database + "_mirror");
    return SERVER.url(database + "_mirror");
  }

  private void example() {
    sql(
        "CREATE TABLE a (id int PRIMARY KEY, v text); CREATE TABLE b (LIKE a INCLUDING ALL); INSERT INTO a VALUES (1, 'A'), (2, 'B'), (3, 'C'); INSERT INTO b VALUES (2, 'X'), (3, 'C'), (4, 'Y')");
  }

  @Test
  void syncReportsWhatItWroteAndVerifyExitsWithOneUntilRepaired() {
    install();
    TestHost mirror = bare().with("DELTAMARK_URL", mirror());
    String target = mirror.variables.get("DELTAMARK_URL");
    run("sync").failed(2, "--target");
    assertThat(run("sync --consumer copy --target", target).done().err())
        .contains("Created public.orders", "3 inserted")
        .doesNotContain(SERVER.adminPassword());
    mirror
        .run("converge orders", "SELECT 1 AS id, 0 AS total", "--winner", "right", "--yes")
        .done();
    Outcome verified = run("sync --verify --target", target);
    assertThat(verified.code()).isEqualTo(1);
    assertThat(verified.err()).contains("public.orders differs: 1 NEW, 1 UPD, 0 DEL");
    run("sync --repair --target", target).done();
    assertThat(run("diff orders orders --target", target).done().err())
        .startsWith("No difference")
        .doesNotContain(SERVER.adminPassword());
    assertThat(run("consumers list").out()).contains("copy");
  }

  @Test
  void aSyncThatIsKilledAgainAndAgainLosesAndDoublesNothing() throws Exception {
    sql("INSERT INTO orders SELECT g, 0 FROM generate_series(3, 3000) g");
    install();
    String target = mirror();
    String[] sync = {
      "sync", "--history", "--chunk-rows", "200", "--url", SERVER.url(database), "--target", target
    };
    try (Session copy = Session.open(Database.at(target))) {
      String state =
          "SELECT coalesce(string_agg(content, ''), '') FROM deltamark_sync WHERE item IN ('progress', 'watermark')";
      for (int kill = 0; kill < 3; kill++) {
        Process process =
            new ProcessBuilder(
                    Stream.of(
                            List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Main.class.getName()),
                            List.of(sync),
                            List.of("--follow", "--interval", "10ms"))
                        .flatMap(List::stream)
                        .toList())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
          Set<String> states = new HashSet<>();
          soon()
              .ignoreException(FailureException.class)
              .until(
                  () -> {
                    sql("UPDATE orders SET total = total + 1 WHERE id % 500 = 0");
                    states.add(copy.one(Sql.of(state), row -> row.getString(1)));
                    return states.size() > 6;
                  });
        } finally {
          process.destroyForcibly().waitFor();
        }
      }
      assertThat(
              bare()
                  .run(
                      "",
                      Stream.concat(Stream.of(sync), Stream.of("--verify")).toArray(String[]::new))
                  .done()
                  .err())
          .contains("Verified");
      assertThat(
              copy.list(
                  Sql.of(
                      "SELECT id FROM orders GROUP BY id HAVING count(*) <> count(DISTINCT total) OR count(*) - count(valid_to) <> 1"),
                  row -> row.getInt(1)))
          .isEmpty();
    }
  }

  @Test
  void diffWritesEachFormatAndTextStaysText() {
    example();
    Outcome table = run("diff a b");
    assertThat(table.code()).isEqualTo(1);
    assertThat(table.out().lines())
        .containsExactly(
            "id  v          STATUS",
            "1   A          NEW",
            "2   B (was X)  UPD",
            "4   Y          DEL");
    assertThat(run("diff a b --format JSONL").out().lines())
        .first()
        .isEqualTo("{\"status\":\"NEW\",\"key\":{\"id\":1},\"row\":{\"id\":1,\"v\":\"A\"}}");
    sql("UPDATE a SET v = '=<script>' WHERE id = 2");
    assertThat(run("diff a b --format csv --spreadsheet-safe").out().lines())
        .containsExactly("id,v,status", "1,\"A\",NEW", "2,\"'=<script>\",UPD", "4,\"Y\",DEL");
    assertThat(run("diff a b --format html").out())
        .contains("<del>X</del>=&lt;script&gt;")
        .doesNotContain("<script");
    run("diff a b --sample 5").failed(2, "--sample", "5%");
    run("diff a b --key nothing").failed(2, "public.a", "nothing");
    run("diff a b --where", "true); DELETE FROM a; SELECT (1").failed(2, "--where");
    assertThat(sql("SELECT count(*) FROM a")).containsExactly("3");
  }

  @Test
  void convergeAsksFirstAndADryRunPrintsTheSql() {
    example();
    assertThat(run("converge a b").code()).isEqualTo(2);
    assertThat(host().answering("n").run("converge a b").err())
        .contains("1 row to insert, 1 to update, 1 to delete", "Nothing was changed");
    assertThat(run("converge a b --dry-run").done().out())
        .contains("DELETE FROM \"public\".\"b\" WHERE \"id\" = 4;");
    assertThat(sql("SELECT v FROM b ORDER BY id")).containsExactly("X", "C", "Y");
    host().answering("y").run("converge a b --winner right").done();
    assertThat(sql("SELECT v FROM a ORDER BY id")).containsExactly("X", "C", "Y");
  }

  @Test
  void theScansOfANamedComparisonAreKeptRecheckedAndDropped() {
    example();
    write("deltamark.yaml", "comparisons:\n  - name: ab\n    left: a\n    right: b\n");
    assertThat(run("diff ab").err()).contains("Kept as scan ab.1");
    sql("DELETE FROM b WHERE id = 4; UPDATE b SET v = 'unseen' WHERE id = 3");
    assertThat(run("scans recheck ab").err()).contains("1 NEW, 1 UPD, 0 DEL", "ab.2");
    assertThat(run("scans show ab.1").done().out().lines())
        .containsExactly("[\"NEW\",\"1\"]", "[\"UPD\",\"2\"]", "[\"DEL\",\"4\"]");
    run("scans drop ab.1").done();
    assertThat(run("scans list").done().out().lines().skip(1))
        .singleElement()
        .asString()
        .startsWith("ab.2")
        .endsWith("the keys of ab.1");
    run("scans drop ../deltamark").failed(2, "none of this name");
  }

  @Test
  void squashWritesRowsAsJson() {
    assertThat(
            run(
                    "squash --key k --order-by n --format jsonl",
                    "SELECT 1 AS k, n, n / 2 AS v FROM generate_series(0, 3) n")
                .done()
                .out()
                .lines())
        .containsExactly("{\"k\":1,\"n\":0,\"v\":0}", "{\"k\":1,\"n\":2,\"v\":1}");
  }

  @Test
  void aScanOfTheFirstFormatStillOpens() throws IOException {
    example();
    write(
        "deltamark.yaml",
        "version: 1\nscans: kept\ncomparisons: [{name: ab, left: a, right: b}]\n");
    Files.createDirectory(folder.resolve("kept"));
    write(
        "kept/ab.7.jsonl",
        "{\"comparison\":\"ab\",\"del\":1,\"new\":0,\"scope\":\"\",\"time\":\"2026-01-05T09:30:00Z\",\"upd\":0,\"version\":1}\n[\"DEL\",\"4\"]\n");
    assertThat(run("scans recheck ab").err()).contains("0 NEW, 0 UPD, 1 DEL", "ab.8");
  }

  @Test
  void aPullCanWriteDebeziumsEnvelope() {
    install();
    assertThat(run("pull --state state --tables orders --format debezium").done().out().lines())
        .hasSize(3)
        .first()
        .asString()
        .startsWith(
            "{\"before\":null,\"after\":{\"id\":1,\"total\":19.90},\"source\":{\"connector\":\"deltamark\"")
        .contains("\"op\":\"r\"");
    sql("DELETE FROM orders WHERE id = 1");
    assertThat(run("pull --state state --tables orders --format debezium").done().out())
        .startsWith("{\"before\":{\"id\":1},\"after\":null")
        .contains("\"op\":\"d\"", "\"op\":\"watermark\"");
    sql("TRUNCATE orders");
    assertThat(run("pull --state state --tables orders --format debezium").done().out())
        .contains("\"op\":\"t\"");
    assertThat(run("pull --tables customers --format debezium --out files").done().out())
        .contains("files");
  }
}
