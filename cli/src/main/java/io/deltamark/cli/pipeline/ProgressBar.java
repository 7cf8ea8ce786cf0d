package io.deltamark.cli.pipeline;

import io.deltamark.cli.console.StatusLine;
import io.deltamark.cli.report.PullReport;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.monitoring.PullProgress;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Draws the progress of a pull on the terminal's last line, once the pull has taken a while. */
final class ProgressBar implements PipelineListener, AutoCloseable {
  private static final long REDRAW_MILLIS = 200;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final StatusLine line;
  private final PullProgress progress;

  @SuppressWarnings("FutureReturnValueIgnored")
  ProgressBar(StatusLine line, PullProgress progress) {
    this.line = line;
    this.progress = progress;
    timer.scheduleWithFixedDelay(this::draw, REDRAW_MILLIS, REDRAW_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Clears the line at once, rather than at the next redraw. */
  @Override
  public void pulled(CompletedPull pull) {
    draw();
  }

  @Override
  public void close() {
    timer.shutdown();
    draw();
  }

  private synchronized void draw() {
    line.show(
        progress
            .current()
            .filter(reading -> !timer.isShutdown() && reading.elapsed().toMillis() >= REDRAW_MILLIS)
            .map(PullReport::progressBar)
            .orElse(""));
  }
}
