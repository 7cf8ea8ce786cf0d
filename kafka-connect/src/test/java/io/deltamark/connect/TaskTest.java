package io.deltamark.connect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.capture.Installer;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.Extractor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A task against a real database, with the test in the worker's place. */
@Timeout(90)
class TaskTest {
  private final Shop shop =
      new Shop(
          "CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  private final Map<Map<String, ?>, Map<String, ?>> offsets = new ConcurrentHashMap<>();

  private DrivenTask task(String... settings) {
    return new DrivenTask(shop.settings(settings), offsets);
  }

  private static List<String> events(List<SourceRecord> records) {
    return records.stream()
        .map(
            record ->
                (record.value() == null ? "tombstone" : ((Struct) record.value()).getString("op"))
                    + " "
                    + ((Struct) record.key()).get("id"))
        .toList();
  }

  @Test
  void aDeleteHasItsKeyInBeforeAndATombstoneAndPurgeWaitsForKafkasCommit()
      throws InterruptedException {
    shop.install("t");
    Extractor extractor = Extractor.of(shop.database);
    try (DrivenTask task = task()) {
      assertThat(events(task.load())).containsExactly("r 1", "r 2");
      shop.run("DELETE FROM t WHERE id = 1; UPDATE t SET v = 'c'");
      List<SourceRecord> records = task.changes();
      assertThat(events(records)).containsExactly("d 1", "tombstone 1", "u 2");
      assertThat(((Struct) records.get(0).value()).getStruct("before")).hasToString("Struct{id=1}");
      assertThat(records).extracting(SourceRecord::topic).containsOnly(shop.name + ".public.t");
      assertThat(extractor.purge(TableSelector.all(), Duration.ZERO, false).get(0).heldBackBy())
          .containsExactly("connect-" + shop.name);
      task.commit();
      Shop.soon()
          .until(
              () -> extractor.purge(TableSelector.all(), Duration.ZERO, false).get(0).rows() == 1);
    }
  }

  @Test
  void aLoadResumesAfterItsLastCommittedChunkAndDeletesWhatAnUnfinishedOneSent()
      throws InterruptedException {
    shop.run("INSERT INTO t SELECT g, 'x' FROM generate_series(3, 30) g");
    shop.install("t");
    try (DrivenTask task = task("chunk.rows", "10")) {
      task.until(offset -> true);
      task.commit();
      assertThat(task.changes()).hasSize(10);
      task.commit();
      assertThat(events(task.changes())).contains("r 15");
    }
    shop.run("DELETE FROM t WHERE id = 15");
    try (DrivenTask task = task("chunk.rows", "10")) {
      assertThat(events(task.until(offset -> !offset.containsKey("load"))))
          .doesNotContain("r 1", "r 10", "r 15")
          .contains("r 11", "r 30", "d 15");
    }
  }

  @Test
  void aSmallLoadThatWasNeverCommittedIsHealedToo() throws InterruptedException {
    shop.install("t");
    try (DrivenTask task = task()) {
      task.load();
    }
    shop.run("DELETE FROM t WHERE id = 1");
    try (DrivenTask task = task()) {
      assertThat(events(task.changes())).containsExactly("r 2");
      assertThat(events(task.changes())).containsExactly("d 1", "tombstone 1");
    }
  }

  @Test
  void aResetOrAStaleOffsetFailsTheTaskUnlessRowsMayBeSentAgain() throws InterruptedException {
    shop.install("t");
    try (DrivenTask task = task()) {
      task.load();
      task.commit();
      shop.run("TRUNCATE t; INSERT INTO t VALUES (3, 'c')");
      assertThatThrownBy(task::changes)
          .isExactlyInstanceOf(ConnectException.class)
          .hasMessageContainingAll("public.t", "truncated", "reset.policy=resend");
    }
    try (DrivenTask task = task("reset.policy", "Resend")) {
      assertThat(events(task.changes())).containsExactly("r 3");
    }
    Installer.of(shop.database).planUninstall(TableSelector.all(), false).apply();
    shop.install("t");
    try (DrivenTask task = task("reset.policy", "resend")) {
      assertThatThrownBy(task::changes)
          .isExactlyInstanceOf(ConnectException.class)
          .hasMessageContainingAll("installed anew", "resync=true");
    }
  }

  @Test
  void aLostServerIsRetriableAndLosesNothing() throws InterruptedException {
    shop.install("t");
    try (DrivenTask task = task()) {
      task.load();
      Shop.SERVER.stop();
      try {
        assertThatThrownBy(task::changes).isInstanceOf(RetriableException.class);
      } finally {
        Shop.SERVER.start();
      }
      shop.run("INSERT INTO t VALUES (3, 'c')");
      Shop.soon()
          .ignoreException(RetriableException.class)
          .until(() -> events(task.changes()).equals(List.of("u 3")));
    }
  }

  @Test
  void valuesHaveDebeziumsLogicalTypesAndOneThatFitsNoneIsNamed() throws InterruptedException {
    shop.run(
        "CREATE TABLE x (id int PRIMARY KEY, n numeric(6,2), v numeric, d date, t time, ts timestamp, tz timestamptz)",
        "INSERT INTO x VALUES (1, 19.9, 0.125, '1970-01-03', '00:00:01.5', '1970-01-01 00:00:02', '2026-01-05 10:30+01')");
    shop.install("x");
    try (DrivenTask task = task()) {
      Struct row = ((Struct) task.load().get(0).value()).getStruct("after");
      assertThat(
              Stream.of("n", "d", "t", "ts", "tz")
                  .map(name -> row.schema().field(name).schema().name() + " " + row.get(name)))
          .containsExactly(
              "org.apache.kafka.connect.data.Decimal 19.90",
              "io.debezium.time.Date 2",
              "io.debezium.time.MicroTime 1500000",
              "io.debezium.time.MicroTimestamp 2000000",
              "io.debezium.time.ZonedTimestamp 2026-01-05T09:30:00Z");
      assertThat(row.getStruct("v").getInt32("scale")).isEqualTo(3);
      task.commit();
      shop.run("UPDATE x SET d = 'infinity'");
      assertThatThrownBy(task::changes)
          .hasMessageContainingAll("column d", "id = 1", "text.columns");
    }
    try (DrivenTask task = task("text.columns", "D")) {
      assertThat(((Struct) task.changes().get(0).value()).getStruct("after").get("d"))
          .isEqualTo("infinity");
    }
  }

  @Test
  void anOffsetOfTheFirstFormatStillOpens() throws IOException, InterruptedException {
    String watermark =
        Files.readString(Path.of("../contract-tests/src/test/formats/0.1.0/postgresql/state"))
            .strip();
    shop.run("CREATE TABLE stamped (id int PRIMARY KEY)", "INSERT INTO stamped VALUES (1)");
    shop.install("stamped");
    offsets.put(
        Map.of("server", shop.name, "schema", "public", "table", "stamped"),
        Map.of("version", 1L, "watermark", watermark));
    try (DrivenTask task = task()) {
      assertThatThrownBy(task::changes).hasMessageContaining("another database");
    }
    try (DrivenTask task = task("resync", "true", "reset.policy", "resend")) {
      assertThat(events(task.changes())).containsExactly("r 1");
    }
  }

  @Test
  void validationNamesTheSettingAndNoSecret() throws IOException {
    shop.run(
        "CREATE TABLE c (id int PRIMARY KEY, t int NOT NULL REFERENCES t)",
        "CREATE TABLE \"a b\" (id int PRIMARY KEY)",
        "CREATE TABLE \"a/b\" (id int PRIMARY KEY)");
    Installer.of(shop.database)
        .install(
            CaptureRules.of("t, \"a b\", \"a/b\"")
                .and("c", CaptureOptions.asInstalled().withParent("t", List.of())));
    assertThat(errors("tables", "t")).isEmpty();
    assertThat(errors("tables", "t, c")).contains("public.c", "parent");
    assertThat(errors("tables.exclude", "c")).contains("share the topic");
    assertThat(errors("connection.url", "postgresql://u:hunter2@:x/"))
        .contains("connection.url")
        .doesNotContain("hunter2");
    assertThat(errors("connection.password", "hunter2"))
        .contains("password")
        .doesNotContain("hunter2");
    assertThat(errors("topic.prefix", "a b", "reset.policy", "never"))
        .contains("topic.prefix", "truncate, resend, fail");
    assertThat(Files.readString(Path.of("../docs/kafka-connect.md")))
        .contains(
            ConnectorSettings.DEFINITION.names().stream().map(name -> "`" + name + "`").toList());
  }

  private String errors(String... settings) {
    return new DeltamarkSourceConnector()
        .validate(shop.settings(settings)).configValues().stream()
            .flatMap(value -> value.errorMessages().stream())
            .collect(joining("\n"));
  }

  @Test
  void aStopCancelsTheTasksQuery() throws InterruptedException {
    Installer.of(shop.database)
        .install(
            CaptureRules.of(
                "t",
                CaptureOptions.of(CaptureMode.CLOCK)
                    .withDeletedWhen("pg_sleep(t.id * 300)::text = 'never'")));
    String sleeping = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    try (DrivenTask task = task()) {
      assertThat(task.until(offset -> true)).isEmpty();
      task.commit();
      Shop.soon().until(() -> !shop.column(sleeping).isEmpty());
    }

    Shop.soon().atMost(Duration.ofSeconds(3)).until(() -> shop.column(sleeping).isEmpty());
  }
}
