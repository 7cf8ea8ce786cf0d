package io.deltamark.cli.pipeline;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.StatusLine;
import io.deltamark.cli.report.PullReport;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.internal.session.BackgroundThreads;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PulledTable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts changes on their way to a sink and, on a terminal, draws a bar while a pull takes a while.
 */
final class ProgressBar implements PipelineListener, AutoCloseable {
  private static final Duration REDRAW = Duration.ofMillis(200);

  private final Optional<StatusLine> line;
  private final Optional<Future<?>> painter;
  private final AtomicLong changes = new AtomicLong();
  private @Nullable Underway underway;

  /** The rows of the chunks of the pull that is under way. */
  private long copied;

  private record Underway(long startNanos, long changesBefore, long expected) {}

  ProgressBar(CommandHost host) {
    this.line = host.statusLine();
    this.painter = line.map(terminal -> BackgroundThreads.every(REDRAW, this::draw));
  }

  /** The changes so far, in all pulls, complete or not. Any thread may ask. */
  long changes() {
    return changes.get();
  }

  @Override
  public void resumed(long rows) {
    copied = rows;
  }

  @Override
  public synchronized void copied(long rows, long estimatedRows) {
    if (underway == null) {
      underway = new Underway(System.nanoTime(), changes.get(), estimatedRows - copied);
    }
    changes.addAndGet(Math.max(0, rows - copied));
    copied = rows;
  }

  @Override
  public void reading(List<PulledTable> tables) {
    setUnderway(
        new Underway(
            System.nanoTime(),
            changes.get(),
            tables.stream().mapToLong(PulledTable::estimatedRows).sum()));
  }

  @Override
  public void sent(long more) {
    changes.addAndGet(more);
  }

  @Override
  public void retrying(DeltamarkException failure, Duration pause) {
    setUnderway(null);
  }

  @Override
  public void pulled(CompletedPull pull) {
    copied = 0;
    setUnderway(null);
  }

  @Override
  public void close() {
    painter.ifPresent(painting -> painting.cancel(false));
    setUnderway(null);
  }

  private synchronized void setUnderway(@Nullable Underway pull) {
    underway = pull;
    line.ifPresent(status -> status.show(""));
  }

  private synchronized void draw() {
    if (underway != null) {
      Duration elapsed = Duration.ofNanos(System.nanoTime() - underway.startNanos());
      if (elapsed.compareTo(REDRAW) >= 0) {
        line.orElseThrow()
            .show(
                PullReport.progressBar(
                    changes.get() - underway.changesBefore(), underway.expected(), elapsed));
      }
    }
  }
}
