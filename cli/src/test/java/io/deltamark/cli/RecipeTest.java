package io.deltamark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.deltamark.core.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recipes of the manual, as it prints them. */
class RecipeTest extends ShopFixture {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void aWarehouseThatMergesAndThenAcksLosesNothingWhenItsLoadFails(String format) throws Exception {
    sql("INSERT INTO orders SELECT n, n FROM generate_series(3, 50) n");
    run("install --tables orders").done();
    String pull =
        "pull --state state --consumer warehouse --out files --no-advance --chunk-rows 20 --format "
            + format;
    try (Connection warehouse = DriverManager.getConnection("jdbc:duckdb:");
        Statement duck = warehouse.createStatement()) {
      duck.execute("CREATE TABLE orders (id INT PRIMARY KEY, total DECIMAL(8, 2))");
      for (String change :
          List.of(
              "SELECT 1",
              "UPDATE orders SET total = 0 WHERE id < 5; DELETE FROM orders WHERE id = 9; UPDATE orders SET id = 99 WHERE id = 10",
              "TRUNCATE orders; INSERT INTO orders VALUES (7, 7)")) {
        sql(change);
        // The load of this one fails, so it is never acknowledged.
        run(pull).done();
        Path pulled = Path.of(run(pull).done().out().strip());
        merge(duck, pulled, format);
        run("ack --state state --consumer warehouse --manifest", pulled.toString()).done();

        try (ResultSet rows =
            duck.executeQuery(
                "SELECT string_agg(id || '=' || total, ' ' ORDER BY id) FROM orders")) {
          rows.next();
          assertThat(sql("SELECT string_agg(id || '=' || total, ' ' ORDER BY id) FROM orders"))
              .containsExactly(rows.getString(1));
        }
      }
    }
    assertThat(pull().changes()).isEmpty();
  }

  private static void merge(Statement duck, Path pull, String format) throws Exception {
    Map<String, Object> table =
        Json.object(
            Json.array(
                    Json.parseObject(Files.readString(pull.resolve("manifest.json"))).get("tables"))
                .get(0));
    if (table.get("reset").equals(true)) {
      duck.execute("DELETE FROM orders");
    }
    String merge = Manual.block("docs/files.md", "MERGE INTO");
    if (format.equals("csv")) {
      merge =
          merge.replace(
              "read_parquet(getvariable('file'))",
              Manual.block("docs/files.md", "read_csv").strip());
    }
    for (Object file : Json.array(table.get("files"))) {
      duck.execute(
          "SET VARIABLE file = '" + pull.resolve(Json.text(Json.object(file).get("path"))) + "'");
      duck.execute(merge);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stamp", "log"})
  void psqlAloneReadsChangesAndLateCommits(String mode) throws Exception {
    assumeTrue(SERVER.binaries().has("psql"), "this server came with no psql");
    run("install --tables orders --mode " + mode).done();
    write("changes.sql", Manual.block("docs/plain-sql.md", "txid_current_snapshot"));
    List<String> first = changes("");
    assertThat(first).startsWith("reset").contains("upsert,1,19.90", "upsert,2,5.00").hasSize(4);

    List<String> second;
    try (Connection slow = SERVER.connect(database);
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("UPDATE orders SET total = 1 WHERE id = 1");
      sql("UPDATE orders SET id = 3 WHERE id = 2");
      second = changes(watermark(first));
      slow.commit();
    }
    assertThat(second).startsWith("delete,2,", "upsert,3,5.00").hasSize(3);
    List<String> third = changes(watermark(second));
    assertThat(third).startsWith("upsert,1,1.00").hasSize(2);

    run("purge --older-than 0s").done();
    assertThat(changes(watermark(third))).hasSize(1);
    assertThat(changes(watermark(first))).startsWith("reset");
    sql("TRUNCATE orders");
    assertThat(changes(watermark(third))).startsWith("reset").hasSize(2);
  }

  private List<String> changes(String since) {
    return SERVER
        .run(
            "psql",
            "-X",
            "--quiet",
            "--dbname=" + database,
            "--set=since=" + since,
            "--file=" + folder.resolve("changes.sql"))
        .lines()
        .toList();
  }

  private static String watermark(List<String> output) {
    return output.get(output.size() - 1).replaceFirst("^watermark ", "");
  }
}
