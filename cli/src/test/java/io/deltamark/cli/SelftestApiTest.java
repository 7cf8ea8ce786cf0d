package io.deltamark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.Database;
import io.deltamark.core.DatabaseUrl;
import io.deltamark.selftest.Selftest;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The self-test as a Java caller runs it. */
class SelftestApiTest extends ShopFixture {
  @Test
  void itReportsEachScenarioAndCanBeStopped() {
    Selftest selftest =
        Selftest.of(Database.of(DatabaseUrl.parse(SERVER.url(database)).dataSource()));

    Selftest.Report report = selftest.run(result -> selftest.stop());

    assertThat(report.results())
        .containsExactly(
            new Selftest.ScenarioResult(
                CaptureMode.STAMP,
                "inserts, updates, deletes and key changes arrive once",
                Optional.empty()));
    assertThat(report.passed()).isOne();
    assertThat(report.isSuccess()).as("a stopped run proves nothing").isFalse();
    assertThat(sql("SELECT relname FROM pg_class WHERE relname ~ '^dm_'")).isEmpty();
  }
}
