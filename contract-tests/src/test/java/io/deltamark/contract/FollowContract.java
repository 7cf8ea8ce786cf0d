package io.deltamark.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.Follower;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.StaleWatermarkException;
import io.deltamark.extract.Watermark;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A follower can be left running. */
public interface FollowContract extends Contract {
  @Lossless
  default void aFollowerCarriesOnThroughACutConnectionAndStopsCleanly(
      CaptureMode mode, TestDatabase db) {
    db.captured(mode, 1);
    Following following = follow(db, UnaryOperator.identity());
    following.awaitMatch(db.owner(), "t");

    following.until(
        () -> {
          db.cutConnections();
          return following.retries() > 0;
        });
    db.run("UPDATE t SET id = 2");
    following.awaitMatch(db.owner(), "t");

    Watermark last = following.stop();
    assertThat(db.copy().pull(request -> request.withSince(last))).isEmpty();
  }

  @Lossless
  default void aFollowerPurgesAsItGoesAndIdleWritesNothing(CaptureMode mode, TestDatabase db) {
    db.captured(mode, 1);
    Following following = follow(db, follower -> follower.purging(Duration.ZERO));
    following.awaitPulls(1);

    db.run("DELETE FROM t");
    following.until(() -> db.extractor().status().tables().get(0).auditRows() == 0);
    following.awaitMatch(db.owner(), "t");

    String consumers;
    try (Session session = Session.open(db.database())) {
      consumers =
          "SELECT token FROM "
              + session
                  .dialect()
                  .reservedObject(
                      Registry.locate(session, TableSelector.all()).home(), ReservedNames.CONSUMERS)
                  .text();
    }
    List<String> before = db.owner().column(consumers);
    following.awaitPulls(25);
    assertThat(db.owner().column(consumers)).isEqualTo(before);
  }

  @Test
  default void aFollowerWarnsOnceOfAMatchingTableThatIsNotCaptured(TestDatabase db) {
    db.captured(CaptureMode.LOG);
    db.create("fresh");

    Following following =
        follow(db, follower -> follower.watching(TableSelector.of(db.schema() + ".*")));
    following.awaitPulls(3);

    assertThat(following.reportedUncaptured()).containsExactly(db.table("fresh"));
  }

  @Test
  default void aFollowerStopsWithTheCauseWhenCaptureBreaks(TestDatabase db) {
    db.captured(CaptureMode.LOG);
    Following following = follow(db, UnaryOperator.identity());
    following.awaitPulls(2);

    db.run(db.flavor().dropTrigger("t", db.triggersOn("t").get(0)));

    assertThatThrownBy(following::join)
        .isInstanceOf(StaleWatermarkException.class)
        .hasMessageContaining("missing");
  }

  private static Following follow(TestDatabase db, UnaryOperator<Follower> setUp) {
    return db.closeLater(
        new Following(
            db.database(), PullRequest.since(Watermark.NONE).withConsumer("follower"), setUp));
  }
}
