package io.deltamark.contract.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.contract.Background;
import io.deltamark.contract.Contract;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.Pull;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.Diff;
import io.deltamark.replicate.DiffOptions;
import io.deltamark.replicate.Differences;
import io.deltamark.replicate.Side;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.SyncOptions;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What only the newest versions have. */
class PostgresqlNewestTest implements Contract {
  private static final CaptureOptions LOG = CaptureOptions.of(CaptureMode.LOG);

  @Override
  public TestDatabase open() {
    return new PostgresqlDatabase(PostgresqlServers.newest());
  }

  @Test
  void aPullAndADiffOutlastTheTransactionTimeout(PostgresqlDatabase db) {
    db.create("t");
    db.insert("t", 1);
    db.install("t", LOG);
    db.run("ALTER DATABASE " + db.name() + " SET transaction_timeout = '1500ms'");
    Side slow = Side.of(db.database(), "SELECT t.* FROM t, pg_sleep(1.6)");
    try (Pull pull = Extractor.of(db.database()).pull(Watermark.NONE);
        Differences found =
            Diff.of(
                    slow,
                    Side.of(db.database(), "t"),
                    DiffOptions.defaults().withKey(List.of("id")))
                .run()) {
      assertThat(found.counts().total()).isZero();
      assertThat(pull.next()).as("reset").isTrue();
      assertThat(pull.next()).as("the row").isTrue();
    }
  }

  @Test
  void aSessionThatTheServerEndsForIdlingCanBeRetried(PostgresqlDatabase db) {
    try (Session session = Session.open(db.database())) {
      int backend = session.one(Sql.of("SELECT pg_backend_pid()"), row -> row.getInt(1));
      session.execute(Sql.of("SET idle_session_timeout = 1"));
      Background.until(
          () ->
              db.owner().column("SELECT 1 FROM pg_stat_activity WHERE pid = " + backend).isEmpty());
      assertThatThrownBy(() -> session.execute(Sql.of("SELECT 1")))
          .isInstanceOfSatisfying(
              FailureException.class, e -> assertThat(e.isRetryable()).isTrue());
    }
  }

  @Test
  void aNotNullThatIsNotValidMakesNoKeyAndDoesNotReachAMirror(PostgresqlDatabase db) {
    db.run(
        "CREATE TABLE loose (code int UNIQUE)",
        "CREATE TABLE t (id int PRIMARY KEY, v int)",
        "INSERT INTO loose VALUES (NULL), (NULL)",
        "INSERT INTO t VALUES (1, NULL)",
        "ALTER TABLE loose ADD CONSTRAINT filled NOT NULL code NOT VALID",
        "ALTER TABLE t ADD CONSTRAINT filled NOT NULL v NOT VALID");
    assertThatThrownBy(() -> db.install("loose", LOG))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("key");

    db.install("t", LOG);
    TestDatabase mirror = db.closeLater(open());
    Sync.of(db.database(), mirror.database(), SyncOptions.mirror()).run();
    assertThat(mirror.owner().column("SELECT id FROM t WHERE v IS NULL")).containsExactly("1");

    db.run(
        "DELETE FROM loose",
        "ALTER TABLE loose VALIDATE CONSTRAINT filled",
        "INSERT INTO loose VALUES (7)");
    db.install("loose", LOG);
    assertThat(db.copy().pull()).contains("upsert loose 7");
  }
}
