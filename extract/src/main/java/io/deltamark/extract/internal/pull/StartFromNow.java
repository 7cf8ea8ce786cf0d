package io.deltamark.extract.internal.pull;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PullSummary;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.Mark;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives positions to the tables that have none, and sends no row. */
public final class StartFromNow {
  private StartFromNow() {}

  /** Takes the session over. The request's watermark is checked as for a pull, and not moved. */
  public static PullSummary takePositions(Session session, PullRequest request) {
    long started = System.nanoTime();
    return new PullOpener(session, request)
        .withContext(
            opening -> {
              PullPlan plan = opening.plan(request);
              Map<TableName, Mark> marks = new HashMap<>(opening.finishWithoutReading(plan));
              opening.close();
              List<PulledTable> fresh =
                  plan.tables().stream()
                      .filter(table -> !request.since().tables().contains(table.name()))
                      .map(table -> table.withReset(Optional.empty(), 0))
                      .toList();
              marks.putAll(request.since().marks());
              return new PullSummary(
                  Watermark.of(marks),
                  fresh,
                  0,
                  0,
                  0,
                  0,
                  Duration.ofNanos(System.nanoTime() - started));
            });
  }
}
