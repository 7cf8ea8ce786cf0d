package io.deltamark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.core.Database;
import io.deltamark.core.DatabaseUrl;
import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.Pipeline;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.monitoring.FollowerHealth;
import io.deltamark.extract.monitoring.PullProgress;
import io.deltamark.extract.monitoring.RunStatistics;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The monitoring listeners as a Java caller uses them. */
class MonitoringApiTest extends ShopFixture {
  @Test
  void theListenersTellWhatAPipelineDid() {
    install();
    RunStatistics statistics = new RunStatistics();
    PullProgress progress = new PullProgress();
    FollowerHealth health =
        new FollowerHealth(Duration.ofSeconds(1), progress::changes, System::nanoTime);
    Database source = Database.of(DatabaseUrl.parse(SERVER.url(database)).dataSource());

    Pipeline.of(source, PullRequest.since(Watermark.NONE))
        .listening(statistics)
        .listening(progress)
        .listening(health)
        .run(new DiscardingSink());

    assertThat(statistics.pulls()).isOne();
    assertThat(statistics.changes(Change.Operation.UPSERT)).isEqualTo(3);
    assertThat(statistics.tables().get(new TableName("public", "orders")).upserts()).isEqualTo(2);
    assertThat(progress.changes()).isGreaterThanOrEqualTo(3);
    assertThat(progress.current()).isEmpty();
    assertThat(health.isHealthy()).isTrue();
  }

  private static final class DiscardingSink implements PipelineSink {
    @Override
    public Watermark position() {
      return Watermark.NONE;
    }

    @Override
    public void begin(List<PulledTable> tables) {}

    @Override
    public void accept(Change change) {}

    @Override
    public void commit(Watermark watermark) {}
  }
}
