package io.deltamark.contract.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.contract.Background;
import io.deltamark.contract.Contract;
import io.deltamark.contract.ServedDatabase;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.Change;
import io.deltamark.extract.ChangeSink;
import io.deltamark.extract.Follower;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.Pipeline;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PullSummary;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.ResetNeededException;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.Target;
import io.deltamark.sandbox.faults.TcpRelay;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A sync goes on from what its target really holds, and from the right source. */
public interface TargetFaultContract extends Contract {
  @Test
  default void aTargetThatGoesBackInTimeGetsWhatItLost(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    FlakyTarget target = db.closeLater(new FlakyTarget(db));
    Running sync = Running.sync(db, db.database(), Database.at(target.url()));
    AtomicInteger rows = new AtomicInteger(1);
    Runnable write = () -> db.insert("t", rows.incrementAndGet());
    Runnable catchUp = () -> sync.until(() -> target.rows("t", "id").size() == rows.get());
    Runnable writeAndCatchUp =
        () -> {
          write.run();
          catchUp.run();
        };
    Runnable writeAndFail =
        () -> {
          write.run();
          sync.awaitFailure();
        };
    catchUp.run();

    // With no later write, too.
    target.restoreAfter(writeAndCatchUp);
    catchUp.run();
    writeAndCatchUp.run();
    target.crash();
    writeAndCatchUp.run();
    target.readOnlyDuring(writeAndFail);
    catchUp.run();
    target.failOverAfter(writeAndCatchUp, writeAndFail);
    writeAndCatchUp.run();

    assertThat(target.rows("t", "id, v"))
        .containsExactlyInAnyOrderElementsOf(db.owner().rows("SELECT id, v FROM t"));
    assertThat(sync.resets).hasSize(1);
  }

  @Test
  default void aCommitIsRefusedIfThePositionWentBackDuringItsPull(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    TestDatabase target = db.closeLater(open());
    Sync sync = Sync.of(db.database(), target.database());
    sync.run();
    String early =
        target.owner().column("SELECT content FROM deltamark_sync WHERE item = 'watermark'").get(0);
    db.insert("t", 2);
    sync.run();
    db.insert("t", 3);
    AtomicBoolean restored = new AtomicBoolean();

    try (Target open = sync.open()) {
      sync.pipeline(PullRequest.since(Watermark.NONE))
          .listening(
              new PipelineListener() {
                @Override
                public void reading(List<PulledTable> tables) {
                  if (!restored.getAndSet(true)) {
                    target.run(
                        "DELETE FROM t WHERE id = 2",
                        "UPDATE deltamark_sync SET content = '"
                            + early
                            + "' WHERE item = 'watermark'");
                  }
                }
              })
          .run(open);
    }

    assertThat(target.owner().column("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  default void aFollowerReconnectsToItsTarget(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    ServedDatabase target = (ServedDatabase) db.closeLater(open());
    TcpRelay relay = target.relay();
    Target open = db.closeLater(Sync.of(db.database(), target.through(relay)).open());
    Follower follower =
        new Follower(db.extractor(), PullRequest.since(open.watermark()), Duration.ofMillis(20));
    Background<Watermark> run = Background.call(() -> follower.run(open));
    Background.until(() -> open.report().written().inserts() == 1);

    relay.closeConnections();
    db.insert("t", 2);

    Background.until(() -> target.owner().column("SELECT id FROM t").size() == 2);
    follower.stop();
    assertThat(run.join().tables()).containsExactly(db.table("t"));
  }

  @Test
  default void verifyStartsAgainAfterGivingWayToDdl(ServedDatabase db) {
    db.create("t");
    db.insert("t", 1);
    TestDatabase target = db.closeLater(open());
    // The condition makes the pull's read, and then the comparison's, take a while.
    db.install(
        "t",
        CaptureOptions.of(CaptureMode.CLOCK)
            .withDeletedWhen("t.id > 0 AND " + db.sleeps(Duration.ofMillis(900))));
    Sync sync =
        Sync.of(
            db.database(),
            target.database(),
            SyncOptions.mirror().withVerification(SyncOptions.Verification.REPORT));
    CountDownLatch read = new CountDownLatch(1);
    List<DeltamarkException> failures = new CopyOnWriteArrayList<>();
    Target open = db.closeLater(sync.open());
    Pipeline pipeline =
        sync.pipeline(PullRequest.since(Watermark.NONE))
            .listening(
                new PipelineListener() {
                  @Override
                  public void sent(long changes) {
                    read.countDown();
                  }

                  @Override
                  public void retrying(DeltamarkException failure, Duration pause) {
                    failures.add(failure);
                  }
                });
    Background<PullSummary> run = Background.call(() -> pipeline.run(open));

    Background.until(() -> run.isDone() || (read.getCount() == 0 && db.sleepingQueries() > 0));
    db.run("ALTER TABLE t ADD c INT");

    assertThat(run.join().upserts()).isOne();
    assertThat(failures).singleElement().asString().contains("gave way to DDL");
    assertThat(open.report().differences()).isEmpty();
    assertThat(target.owner().rows("SELECT id, c FROM t")).hasSize(1);
  }

  @Test
  default void anotherSourceIsRefusedEvenWithResyncButARestoredOneIsNot(ServedDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    TestDatabase target = db.closeLater(open());
    PullRequest resync = PullRequest.since(Watermark.NONE).withResync(true).withConsumer("sync");
    Consumer<TestDatabase> syncFrom =
        source -> Sync.of(source.database(), target.database()).run(resync, LoadOptions.defaults());
    syncFrom.accept(db);
    TestDatabase restored = db.closeLater(db.restoredElsewhere());
    restored.insert("t", 2);

    syncFrom.accept(restored);
    restored.installer().uninstall(TableSelector.all());
    restored.install("t", CaptureMode.LOG);
    syncFrom.accept(restored);
    assertThat(target.owner().column("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2");

    db.installer().uninstall(TableSelector.all());
    db.install("t", CaptureMode.LOG);
    assertThatThrownBy(() -> syncFrom.accept(db))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("another database");
    assertThat(target.owner().column("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2");
    assertThat(db.extractor().status().consumers()).isEmpty();
  }

  @Test
  default void aSinkThatAsksForAResetAtItsCommitLosesNoOtherTablesChange(TestDatabase db) {
    db.create("t", "u");
    db.install("t, u", CaptureMode.LOG);
    Watermark start = db.copy().pulled().watermark();
    db.insert("u", 1);
    Set<TableName> asked = Set.of(db.table("t"));
    MemorySink kept = new MemorySink();
    AtomicBoolean hasAsked = new AtomicBoolean();
    Follower follower =
        new Follower(db.extractor(), PullRequest.since(start), Duration.ofMillis(20));

    follower.run(
        new ChangeSink() {
          @Override
          public void begin(List<PulledTable> tables) {
            kept.begin(tables);
          }

          @Override
          public void accept(Change change) {
            kept.accept(change);
          }

          @Override
          public void commit(Watermark watermark) {
            if (!hasAsked.getAndSet(true)) {
              throw new ResetNeededException(asked, "it was lost");
            }
            kept.commit(watermark);
            follower.stop();
          }
        });

    assertThat(kept.keys()).containsExactly("1");
  }
}
