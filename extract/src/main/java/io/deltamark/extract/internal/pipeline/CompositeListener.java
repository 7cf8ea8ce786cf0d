package io.deltamark.extract.internal.pipeline;

import io.deltamark.core.DeltamarkException;
import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.extract.CompletedPull;
import io.deltamark.extract.Lag;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Purged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Passes each event on to all listeners, one call at a time. */
public final class CompositeListener implements PipelineListener {
  private final List<PipelineListener> all = new ArrayList<>();

  public synchronized void add(PipelineListener listener) {
    all.add(listener);
  }

  private synchronized void tell(Consumer<PipelineListener> event) {
    all.forEach(event);
  }

  @Override
  public void started(PulledTable table) {
    tell(to -> to.started(table));
  }

  @Override
  public void resumed(long rows) {
    tell(to -> to.resumed(rows));
  }

  @Override
  public void discarded(TableName table, String cause) {
    tell(to -> to.discarded(table, cause));
  }

  @Override
  public void copied(long rows, long estimatedRows) {
    tell(to -> to.copied(rows, estimatedRows));
  }

  @Override
  public void retrying(DeltamarkException failure) {
    tell(to -> to.retrying(failure));
  }

  @Override
  public void retrying(DeltamarkException failure, Duration pause) {
    tell(to -> to.retrying(failure, pause));
  }

  @Override
  public void starting(Set<TableName> tables) {
    tell(to -> to.starting(tables));
  }

  @Override
  public void reading(List<PulledTable> tables) {
    tell(to -> to.reading(tables));
  }

  @Override
  public void sent(long changes) {
    tell(to -> to.sent(changes));
  }

  @Override
  public void pulled(CompletedPull pull) {
    tell(to -> to.pulled(pull));
  }

  @Override
  public void warning(Finding warning) {
    tell(to -> to.warning(warning));
  }

  @Override
  public void purged(List<Purged> tables) {
    tell(to -> to.purged(tables));
  }

  @Override
  public void uncaptured(TableName table) {
    tell(to -> to.uncaptured(table));
  }

  @Override
  public void lagging(Lag lag) {
    tell(to -> to.lagging(lag));
  }
}
