package io.deltamark.contract.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.contract.Background;
import io.deltamark.contract.Contract;
import io.deltamark.contract.Following;
import io.deltamark.contract.ServedDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.Finding;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.text.Json;
import io.deltamark.extract.Pipeline;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import io.deltamark.sandbox.faults.SuspendedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A process that is suspended, slow or told to stop leaves nothing running in the database. */
public interface ProcessFaultContract extends Contract {
  /** A few rows leave the server idle, and many leave it blocked in sending them. */
  @ParameterizedTest
  @ValueSource(ints = {4, 1_000})
  default void theServerEndsASuspendedPull(int rows, ServedDatabase db, @TempDir Path folder) {
    createWide(db, rows);
    String limit = db.limitIdleTransactions(Duration.ofSeconds(2)) ? "10m" : "2s";
    Command pull =
        db.closeLater(
            Command.start(
                folder, Map.of("DELTAMARK_URL", db.url()), "pull --idle-timeout " + limit));
    pull.until(() -> pull.process().getInputStream().available() > 0);

    db.closeLater(SuspendedProcess.of(pull.process()));
    Background.run(() -> db.run("ALTER TABLE t ADD c INT", "UPDATE t SET c = 1 WHERE id = 1"))
        .join();

    assertThat(db.owner().column("SELECT id FROM t WHERE c = 1")).containsExactly("1");
  }

  @Test
  default void aSlowReaderFinishesAndIsWarned(ServedDatabase db) {
    createWide(db, 1_000);
    List<Object> reports = new CopyOnWriteArrayList<>();
    MemorySink sink = new MemorySink(() -> Backoff.sleep(Duration.ofSeconds(5)));

    Pipeline.of(
            db.database().withIdleTimeout(Duration.ofSeconds(2)), PullRequest.since(Watermark.NONE))
        .listening(
            new PipelineListener() {
              @Override
              public void warning(Finding warning) {
                reports.add(warning);
              }

              @Override
              public void retrying(DeltamarkException failure, Duration pause) {
                throw new AssertionError(failure);
              }
            })
        .run(sink);

    assertThat(sink.keys()).hasSize(1_000).doesNotHaveDuplicates();
    assertThat(reports).singleElement().asString().contains("held its snapshot");
  }

  @ParameterizedTest
  @CsvSource({"pull, 143, stopped", "pull --follow, 0, done"})
  default void sigtermCancelsTheServersQuery(
      String command, int exitCode, String outcome, ServedDatabase db, @TempDir Path folder)
      throws IOException {
    db.create("t");
    db.insert("t", 1);
    db.install("t", slow(db));
    Command pull =
        db.closeLater(
            Command.start(
                folder, Map.of("DELTAMARK_URL", db.url()), command + " --summary summary.json"));
    pull.until(() -> db.sleepingQueries() > 0);

    assertThat(pull.terminate()).as(pull.messages()).isEqualTo(exitCode);

    assertCancelled(db);
    assertThat(Json.parseObject(Files.readString(folder.resolve("summary.json"))))
        .containsEntry("outcome", outcome)
        .containsEntry("exit_code", exitCode);
  }

  @Test
  default void aFollowersStopCancelsTheServersQuery(ServedDatabase db) {
    db.create("t");
    db.insert("t", 1);
    db.install("t", slow(db));
    Following following =
        db.closeLater(
            new Following(db.database(), PullRequest.since(Watermark.NONE), follower -> follower));
    following.until(() -> db.sleepingQueries() > 0);

    assertThat(following.stop()).isEqualTo(Watermark.NONE);

    assertCancelled(db);
  }

  /** MariaDB notices a closed socket in SLEEP after five seconds, but in no ordinary query. */
  private static void assertCancelled(ServedDatabase db) {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(2))
        .until(() -> db.sleepingQueries() == 0);
  }

  private static CaptureOptions slow(ServedDatabase db) {
    return CaptureOptions.of(CaptureMode.CLOCK)
        .withDeletedWhen("t.id > 0 AND " + db.sleeps(Duration.ofMinutes(5)));
  }

  private static void createWide(ServedDatabase db, int rows) {
    db.run(
        "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)",
        "INSERT INTO t SELECT n, REPEAT('x', 50000) FROM " + db.flavor().series(rows));
    db.install("t", CaptureMode.LOG);
  }
}
