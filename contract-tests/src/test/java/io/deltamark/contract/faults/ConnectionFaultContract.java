package io.deltamark.contract.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.contract.Client;
import io.deltamark.contract.Contract;
import io.deltamark.contract.ServedDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.ConnectionPool;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.Pipeline;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.sandbox.faults.TcpRelay;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A connection that goes silent, or cannot be had, stops neither Deltamark nor the application. */
public interface ConnectionFaultContract extends Contract {
  Duration SOON = Duration.ofSeconds(2);

  @Test
  default void aSyncGetsPastSilenceOnEitherSide(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    ServedDatabase target = (ServedDatabase) db.closeLater(open());
    TcpRelay toSource = db.relay();
    TcpRelay toTarget = target.relay();
    ConnectionPool pool =
        db.closeLater(ConnectionPool.open(db.through(toSource).withIdleTimeout(SOON), 3));
    Running sync =
        Running.sync(db, pool.database(), target.through(toTarget).withIdleTimeout(SOON));
    sync.until(() -> sync.pulls.get() > 0);

    int id = 1;
    for (TcpRelay relay : List.of(toSource, toTarget)) {
      sync.failures.clear();
      relay.goSilent();
      int rows = ++id;
      db.insert("t", rows);
      sync.until(() -> target.owner().column("SELECT id FROM t").size() == rows);
      assertThat(sync.failures).isNotEmpty();
    }
    assertThat(sync.failures.get(0)).hasMessageContaining("went silent");
  }

  @Test
  default void aSyncWaitsOutTheOrphanThatHoldsItsTargetsLock(
      ServedDatabase db, @TempDir Path folder) {
    db.captured(CaptureMode.LOG, 1);
    ServedDatabase target = (ServedDatabase) db.closeLater(open());
    TcpRelay relay = target.relay();
    Command first =
        db.closeLater(
            Command.start(
                folder,
                Map.of("DELTAMARK_URL", db.url(), "DELTAMARK_TARGET", target.urlAt(relay.port())),
                "sync --follow --idle-timeout 10m"));
    first.until(() -> first.messages().contains("Following."));
    relay.goSilent();
    first.close();
    db.insert("t", 2);
    List<String> notices = new ArrayList<>();

    Sync.of(
            db.database(),
            target.database().withIdleTimeout(SOON),
            SyncOptions.mirror().withLockWait(Duration.ofSeconds(4)).withNotices(notices::add))
        .run();

    assertThat(notices).singleElement().asString().contains("gone silent");
    assertThat(target.owner().column("SELECT id FROM t")).hasSize(2);
  }

  @Test
  default void aLongQueryIsNotTakenForSilence(ServedDatabase db) {
    try (Session session =
        Session.openLeased(db.database().withIdleTimeout(Duration.ofSeconds(1)))) {
      boolean answer =
          session.one(
              Sql.of("SELECT " + db.sleeps(Duration.ofMillis(2_500))), row -> row.getBoolean(1));
      assertThat(answer).isFalse();
    }
  }

  @Test
  default void aPullWithNoSecondConnectionLetsGoOfItsLocksAndSaysWhy(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    TcpRelay relay = db.relay();
    db.limitConnections(2);
    Client application = db.owner();
    MemorySink sink = new MemorySink(() -> application.run("ALTER TABLE t ADD c INT"));

    assertThatThrownBy(
            () -> Pipeline.of(db.through(relay), PullRequest.since(Watermark.NONE)).run(sink))
        .hasMessageContaining("no second connection");

    assertThat(relay.connections()).isLessThan(7);
  }

  @Test
  default void aPullWhosePoolHasNoneToSpareLetsGoToo(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    ConnectionPool pool = db.closeLater(ConnectionPool.open(db.database(), 1));
    MemorySink sink = new MemorySink(() -> db.run("ALTER TABLE t ADD c INT"));

    assertThatThrownBy(
            () -> Pipeline.of(pool.database(), PullRequest.since(Watermark.NONE)).run(sink))
        .hasMessageContaining("no second connection");
  }

  @Test
  default void aSinglePullWaitsOutACutConnection(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1, 2);
    db.create("u");
    db.insert("u", 3);
    db.install("u", CaptureMode.LOG);
    TcpRelay relay = db.relay();
    AtomicInteger attempts = new AtomicInteger();
    MemorySink sink =
        new MemorySink(
            () -> {
              if (attempts.incrementAndGet() == 1) {
                relay.closeConnections();
              }
            });

    Pipeline.of(db.through(relay), PullRequest.since(Watermark.NONE)).run(sink);

    assertThat(attempts).hasValue(2);
    assertThat(sink.keys()).containsExactlyInAnyOrder("1", "2", "3");
  }
}
