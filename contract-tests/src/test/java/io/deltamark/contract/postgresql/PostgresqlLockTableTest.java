package io.deltamark.contract.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.contract.Contract;
import io.deltamark.contract.Copy;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.RefusedException;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.Pull;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.SyncReport;
import io.deltamark.sandbox.postgresql.PostgresqlBinaries;
import io.deltamark.sandbox.postgresql.PostgresqlServer;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Pulls and syncs keep within half of the lock table, here 400 of 800 locks. */
class PostgresqlLockTableTest implements Contract {
  private static PostgresqlServer server;

  @BeforeAll
  static void launch() {
    server =
        PostgresqlServers.launch(
            PostgresqlBinaries.find(),
            Map.of(
                "max_locks_per_transaction",
                "20",
                "max_connections",
                "40",
                "max_prepared_transactions",
                "0"));
  }

  @AfterAll
  static void close() {
    server.close();
  }

  @Override
  public TestDatabase open() {
    return new PostgresqlDatabase(server);
  }

  @Test
  void manyPartitionedTablesAreReadOneAfterAnother(TestDatabase db) {
    IntStream.range(0, 6).forEach(i -> partitioned(db, "m" + i, 30));
    db.install("m?", CaptureMode.LOG);
    Copy copy = db.copy().pulled();
    IntStream.range(0, 6).forEach(i -> db.run("UPDATE m" + i + " SET v = 2"));

    int most = 0;
    try (Pull pull = db.extractor().pull(copy.watermark())) {
      while (pull.next()) {
        most =
            Math.max(
                most, Integer.parseInt(db.owner().column("SELECT count(*) FROM pg_locks").get(0)));
      }
    }

    assertThat(most).isBetween(100, 200);
    assertThat(copy.pull()).hasSize(180);
  }

  @Test
  void aPartitionThatIsEmptiedBeforeItIsReadEndsThePull(TestDatabase db) {
    partitioned(db, "m", 2);
    db.install("m", CaptureMode.LOG);

    try (Pull pull = db.extractor().pull(Watermark.NONE)) {
      db.run("TRUNCATE m_1");
      int changes = 0;
      while (pull.next()) {
        changes++;
      }
      assertThat(changes).isEqualTo(2);
      assertThatThrownBy(pull::watermark).hasMessageContaining("gave way");
    }
  }

  @Test
  void aTableThatCannotFitIsRefusedBeforeItIsRead(TestDatabase db) {
    partitioned(db, "m", 110);
    db.install("m", CaptureMode.LOG);

    assertThatThrownBy(db.copy()::pull)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("max_locks_per_transaction");
  }

  @Test
  void aSyncOfManyTablesSharesItsTemporaryTablesOrIsRefused(TestDatabase db) {
    IntStream.range(0, 210)
        .forEach(
            i ->
                db.run(
                    "CREATE TABLE %s%d (id int PRIMARY KEY, %s); INSERT INTO %1$s%2$d VALUES (%2$d, '7')"
                        .formatted(
                            i < 100 ? "a" : "b",
                            i,
                            i % 2 == 0 ? "v text" : "w numeric(4, 1), x int")));
    TestDatabase target = db.closeLater(open());
    Sync sync =
        Sync.of(
            db.database(),
            target.database(),
            SyncOptions.mirror().withVerification(SyncOptions.Verification.REPORT));
    Function<String, SyncReport> run =
        tables ->
            sync.run(
                PullRequest.since(Watermark.NONE)
                    .withDeclared(CaptureRules.of(tables, CaptureOptions.of(CaptureMode.FULL))),
                LoadOptions.defaults());

    assertThatThrownBy(() -> run.apply("a*, b*"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("target", "max_locks_per_transaction");
    assertThat(target.owner().column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
        .containsExactly("deltamark_sync");

    assertThat(run.apply("a*").written()).isEqualTo(new Counts(100, 0, 0));
    db.run("UPDATE a99 SET w = 1.5", "DELETE FROM a98");
    SyncReport report = run.apply("a*");
    assertThat(report.written()).isEqualTo(new Counts(0, 1, 1));
    assertThat(report.differences()).isEmpty();
  }

  /** A table with three indexes, and one row in each partition. */
  private static void partitioned(TestDatabase db, String table, int partitions) {
    db.run(
        "CREATE TABLE %s (id int PRIMARY KEY, v int) PARTITION BY LIST (id); CREATE INDEX ON %1$s (v); CREATE INDEX ON %1$s (v, id)"
            .formatted(table));
    for (int i = 0; i < partitions; i++) {
      db.run(
          "CREATE TABLE %s_%d PARTITION OF %1$s FOR VALUES IN (%2$d); INSERT INTO %1$s VALUES (%2$d, 1)"
              .formatted(table, i));
    }
  }
}
