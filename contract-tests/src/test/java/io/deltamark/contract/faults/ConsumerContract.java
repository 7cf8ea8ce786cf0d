package io.deltamark.contract.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.contract.Background;
import io.deltamark.contract.Contract;
import io.deltamark.contract.Lossless;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.Pipeline;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Status;
import io.deltamark.extract.Watermark;
import io.deltamark.replicate.Sync;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A consumer holds purge back for just what it still needs, and its lag says how old that is. */
public interface ConsumerContract extends Contract {
  PullRequest NAMED = PullRequest.since(Watermark.NONE).withConsumer("sync");

  @Lossless
  default void lagIsNoneAfterASyncAndThenTheAgeOfTheOldestChange(
      CaptureMode mode, TestDatabase db) {
    db.captured(mode, 1);
    Sync sync = Sync.of(db.database(), db.closeLater(open()).database());
    sync.run(NAMED, LoadOptions.defaults());
    db.insert("t", 2);
    sync.run(NAMED, LoadOptions.defaults());
    Instant synced = Instant.now();
    Backoff.sleep(Duration.ofMillis(300));
    assertThat(consumer(db).lag()).isZero();
    assertThat(consumer(db).neededAuditRows()).isZero();

    Instant changing = Instant.now();
    db.insert("t", 3);
    Backoff.sleep(Duration.ofMillis(300));
    db.insert("t", 4);

    Status.ConsumerStatus behind = consumer(db);
    assertThat(behind.lag()).isGreaterThan(Duration.ofMillis(290));
    if (behind.lagIsUpperBound()) {
      assertThat(mode).isEqualTo(CaptureMode.STAMP);
      assertThat(behind.lag()).isGreaterThan(Duration.between(synced, changing));
    } else {
      assertThat(behind.lag()).isLessThan(Duration.between(changing, Instant.now()).plusMillis(2));
    }
    sync.run(NAMED, LoadOptions.defaults());
    assertThat(consumer(db).lag()).isZero();
  }

  @Test
  default void aChangeThatLogsNoKeyGivesAnUpperBound(TestDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    Pipeline.of(db.database(), NAMED).run(new MemorySink());

    db.run("TRUNCATE TABLE t");

    assertThat(consumer(db).lagIsUpperBound()).isTrue();
    assertThat(consumer(db).lag()).isPositive();
  }

  @Test
  default void aFollowerTellsItsLagBetweenPulls(TestDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    Running follower =
        db.closeLater(
            new Running(
                Pipeline.of(db.database(), NAMED).measuringLag(),
                new MemorySink(),
                Duration.ofHours(1)));
    follower.until(() -> follower.pulls.get() == 1 && consumer(db).lag().isZero());

    db.insert("t", 2);

    follower.until(() -> !follower.lag.age().isZero());
    assertThat(follower.lag.isUpperBound()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  default void aRefusedSyncLeavesNoConsumer(int chunkRows, TestDatabase db) {
    db.captured(CaptureMode.LOG, 1, 2, 3);
    TestDatabase target = db.closeLater(open());
    target.run("CREATE TABLE t (n INT, id INT GENERATED ALWAYS AS (n + 1) STORED, v VARCHAR(100))");
    Sync sync = Sync.of(db.database(), target.database());
    LoadOptions load = LoadOptions.defaults().withChunkRows(chunkRows);

    assertThatThrownBy(() -> sync.run(NAMED, load)).isInstanceOf(RefusedException.class);
    assertThat(db.extractor().status().consumers()).isEmpty();

    db.run("DELETE FROM t WHERE id = 3");
    Background.until(
        () -> db.extractor().purge(TableSelector.all(), Duration.ZERO, false).get(0).rows() > 0);
    target.run("DROP TABLE t");
    assertThat(sync.run(NAMED, load).written().inserts()).isEqualTo(2);
  }

  @Test
  default void aTableTakenOutOfASyncIsNoLongerHeld(TestDatabase db) {
    db.create("t", "u");
    db.install("t, u", CaptureMode.LOG);
    Sync sync = Sync.of(db.database(), db.closeLater(open()).database());
    sync.run(NAMED, LoadOptions.defaults());

    sync.run(NAMED.withTables(TableSelector.of("t")), LoadOptions.defaults());
    assertThat(consumer(db).tables()).containsExactly(db.table("t"));

    db.insert("u", 1);
    assertThat(sync.run(NAMED, LoadOptions.defaults()).written().inserts()).isOne();
    assertThat(consumer(db).tables()).hasSize(2);
  }

  @Test
  default void aReloadSendsJustThoseTablesWholeAndOnlyOnce(TestDatabase db) {
    db.create("t", "u");
    db.insert("t", 1);
    db.insert("u", 2);
    db.install("t, u", CaptureMode.LOG);
    MemorySink sink = new MemorySink();
    Pipeline.of(db.database(), NAMED).run(sink);

    Running follower =
        db.closeLater(
            new Running(
                Pipeline.of(db.database(), NAMED).reloading(TableSelector.of("u")),
                sink,
                Duration.ofMillis(20)));
    follower.until(() -> follower.pulls.get() > 3);

    assertThat(follower.resets).containsExactly(db.table("u"));
    assertThat(sink.keys()).containsExactly("2");
    assertThatThrownBy(
            () ->
                Pipeline.of(db.database(), NAMED.withTables(TableSelector.of("t")))
                    .reloading(TableSelector.of("u"))
                    .run(sink))
        .isInstanceOf(RefusedException.class);
  }

  private static Status.ConsumerStatus consumer(TestDatabase db) {
    List<Status.ConsumerStatus> all = db.extractor().status().consumers();
    assertThat(all).hasSize(1);
    return all.get(0);
  }

  @Test
  default void aSyncWhoseFirstMergeFailsLeavesNoConsumer(TestDatabase db) {
    db.captured(CaptureMode.LOG, 1);
    TestDatabase target = db.closeLater(open());
    target.run("CREATE TABLE t (required INT PRIMARY KEY)");

    assertThatThrownBy(
            () -> Sync.of(db.database(), target.database()).run(NAMED, LoadOptions.defaults()))
        .hasMessageContaining("required");

    assertThat(db.extractor().status().consumers()).isEmpty();
  }
}
