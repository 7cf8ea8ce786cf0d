package io.deltamark.contract.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.capture.Installer;
import io.deltamark.contract.Background;
import io.deltamark.contract.Contract;
import io.deltamark.contract.Copy;
import io.deltamark.contract.Lossless;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.Database;
import io.deltamark.core.Finding;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.Pull;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.Diff;
import io.deltamark.replicate.Differences;
import io.deltamark.replicate.Side;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.SyncReport;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What real PostgreSQL databases hold, and what their owners do to them. */
class PostgresqlFieldTest implements Contract {
  @Override
  public TestDatabase open() {
    return new PostgresqlDatabase(PostgresqlServers.usual());
  }

  @Test
  void aChildIsATableOfItsOwnInEveryCommand(TestDatabase db) {
    TestDatabase other = db.closeLater(open());
    for (TestDatabase each : List.of(db, other)) {
      each.create("t");
      each.run("CREATE TABLE kid (PRIMARY KEY (id)) INHERITS (t)");
    }
    db.insert("t", 1);
    db.insert("kid", 2);
    db.install("t", CaptureMode.LOG);
    assertThat(warnings(db)).singleElement().asString().contains("public.kid");

    for (String table : List.of("t", "kid", "t")) {
      try (Differences found =
          Diff.of(Side.of(db.database(), table), Side.of(other.database(), table)).run()) {
        found.converge();
      }
    }
    assertThat(other.owner().column("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2");

    SyncReport report =
        Sync.of(
                db.database(),
                other.database(),
                SyncOptions.mirror().withVerification(SyncOptions.Verification.REPORT))
            .run();
    assertThat(report.written().total()).isZero();
    assertThat(report.differences()).isEmpty();
    db.install("kid", CaptureMode.LOG);
    assertThat(warnings(db)).isEmpty();
  }

  /** The chunk is made by hand, as the extension would make it. */
  @Test
  void aHypertableIsRefusedByName(TestDatabase db) {
    Copy copy = db.captured(CaptureMode.LOG);
    db.run(
        "CREATE SCHEMA _timescaledb_internal",
        "CREATE TABLE _timescaledb_internal._hyper_1_1_chunk () INHERITS (t)");

    assertThatThrownBy(copy::pull).hasMessageContaining("hypertable");
    assertThatThrownBy(() -> db.install("t", CaptureMode.FULL)).hasMessageContaining("hypertable");
  }

  @Test
  void aColumnOfLargeObjectsGetsAWarning(TestDatabase db) {
    db.run("CREATE DOMAIN lo AS oid", "CREATE TABLE t (id int PRIMARY KEY, a oid, b lo, c bytea)");
    db.install("t", CaptureMode.LOG);

    assertThat(warnings(db))
        .hasSize(2)
        .allMatch(warning -> warning.problem().contains("large object"));
  }

  @Test
  void harmlessDdlOnAKeyColumnResetsNothingButAnAttachmentDoes(TestDatabase db) {
    Copy copy = db.captured(CaptureMode.LOG, 1);
    for (String ddl :
        List.of(
            "ALTER TABLE t ALTER id SET STATISTICS 200",
            "ALTER TABLE t ALTER id SET DEFAULT 0",
            "ALTER TABLE t ALTER id SET DEFAULT 1",
            "GRANT SELECT (id, v) ON t TO PUBLIC")) {
      db.run(ddl);
      copy.assertGoesOn("t");
    }

    db.run(
        "CREATE TABLE above (id int, v varchar(100))",
        "ALTER TABLE t INHERIT above",
        "DELETE FROM above",
        "ALTER TABLE t NO INHERIT above",
        "ALTER TABLE t ALTER id SET STATISTICS 300");
    copy.assertResets("t");
  }

  @Lossless
  void triggersThatWereAllSwitchedOffAndOnLeadToAResetAndAWarning(
      CaptureMode mode, TestDatabase db) {
    Copy copy = db.captured(mode, 1);
    db.run(
        "ALTER TABLE t DISABLE TRIGGER USER", "DELETE FROM t", "ALTER TABLE t ENABLE TRIGGER USER");

    copy.assertResets("t");
    assertThat(warnings(db))
        .singleElement()
        .asString()
        .contains("session_replication_role", "deltamark install");
    db.run("INSERT INTO t VALUES (2), (3)", "DELETE FROM t WHERE id = 2");
    copy.assertGoesOn("t");
    db.install("t", mode);
    assertThat(warnings(db)).isEmpty();
  }

  @Test
  void bytesWithNoUtf8FormNameTheirTable(PostgresqlDatabase db) {
    String name = db.name() + "_ascii";
    db.superuser().run("CREATE DATABASE " + name + " ENCODING 'SQL_ASCII' TEMPLATE template0");
    Database ascii = Database.at(db.server().url(name));
    db.client(ascii)
        .run(
            "CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, E'caf\\xe9')");
    Installer.of(ascii).install("t");

    assertThatThrownBy(db.copy().through(ascii)::pull)
        .hasMessageStartingWith("public.t: ")
        .hasMessageContaining("UTF");
  }

  @Test
  void aPullDoesWithoutTheFunctionsThatAreRefusedAndCheckSaysWhatIsLost(PostgresqlDatabase db) {
    Copy copy = db.captured(CaptureMode.LOG, 1, 2);
    Watermark early = copy.watermark();
    db.superuser()
        .run(
            "REVOKE EXECUTE ON FUNCTION pg_control_system(), pg_control_checkpoint(), pg_control_recovery(), pg_current_wal_lsn(), pg_current_wal_insert_lsn(), pg_current_wal_flush_lsn() FROM PUBLIC");
    db.run("DELETE FROM t WHERE id = 1");

    assertThat(copy.pull()).containsExactly("delete t 1");
    assertThat(db.installer().check(CaptureRules.none()))
        .noneMatch(Finding::isProblem)
        .anyMatch(finding -> finding.fix().contains("pg_control_system()"));
    Background.until(
        () -> db.extractor().purge(TableSelector.all(), Duration.ZERO, true).get(0).rows() > 0);
    assertThatThrownBy(() -> copy.pull(request -> request.withSince(early)))
        .hasMessageContaining("purged");

    db.superuser().run("REVOKE EXECUTE ON FUNCTION pg_blocking_pids(int) FROM PUBLIC");
    assertThat(db.installer().check(CaptureRules.none()))
        .anyMatch(finding -> finding.isProblem() && finding.fix().contains("pg_blocking_pids"));
  }

  private static List<Finding> warnings(TestDatabase db) {
    try (Pull pull = db.extractor().pull(Watermark.NONE)) {
      return pull.warnings();
    }
  }
}
