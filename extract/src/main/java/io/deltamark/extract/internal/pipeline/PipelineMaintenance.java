package io.deltamark.extract.internal.pipeline;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PullRequest;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a pipeline does after pulls: purge, and looking for tables that nobody captures. */
public final class PipelineMaintenance {
  private static final Duration WATCH_PERIOD = Duration.ofSeconds(5);
  private static final Duration SHORTEST_PURGE_PERIOD = Duration.ofSeconds(2);
  private static final Duration LONGEST_PURGE_PERIOD = Duration.ofMinutes(1);

  private final Options wanted;
  private final PullRequest request;
  private final PipelineListener listener;
  private final IntervalTimer purges;
  private final IntervalTimer watches = new IntervalTimer(WATCH_PERIOD);
  private final Set<TableName> reported = new HashSet<>();

  /** The chores that were asked for. */
  public record Options(
      Optional<Duration> purgeOlderThan, Optional<TableSelector> watched, boolean measuresLag) {
    public static final Options NONE = new Options(Optional.empty(), Optional.empty(), false);
  }

  public PipelineMaintenance(Options wanted, PullRequest request, PipelineListener listener) {
    Duration age = wanted.purgeOlderThan().orElse(LONGEST_PURGE_PERIOD);
    if (request.consumer().isEmpty() && age.compareTo(LONGEST_PURGE_PERIOD) < 0) {
      throw new RefusedException(
          "purge",
          "with an age under a minute it would remove rows that the next pull needs",
          "Name a --consumer, or keep rows longer");
    }
    this.wanted = wanted;
    this.request = request;
    this.listener = listener;
    Duration period = Collections.min(List.of(age, LONGEST_PURGE_PERIOD));
    this.purges = new IntervalTimer(Collections.max(List.of(period, SHORTEST_PURGE_PERIOD)));
  }

  boolean measuresLag() {
    return wanted.measuresLag();
  }

  boolean isPurgeDue() {
    return wanted.purgeOlderThan().isPresent() && purges.isDue();
  }

  void purge(Extractor extractor) {
    wanted
        .purgeOlderThan()
        .ifPresent(age -> listener.purged(extractor.purge(request.tables(), age, false)));
  }

  void reportUncapturedIfDue(Extractor extractor, Set<TableName> pulled) {
    if (wanted.watched().isPresent() && watches.isDue()) {
      for (TableName table : extractor.uncaptured(wanted.watched().get())) {
        if (!pulled.contains(table) && reported.add(table)) {
          listener.uncaptured(table);
        }
      }
    }
  }
}
