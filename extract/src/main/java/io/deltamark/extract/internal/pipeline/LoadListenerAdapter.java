package io.deltamark.extract.internal.pipeline;

import io.deltamark.core.DeltamarkException;
import io.deltamark.core.TableName;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.PipelineListener;
import io.deltamark.extract.PulledTable;

/** Passes the events of a load on to the listener in its options. */
public record LoadListenerAdapter(LoadOptions.Listener to) implements PipelineListener {
  @Override
  public void started(PulledTable table) {
    to.started(table);
  }

  @Override
  public void resumed(long rows) {
    to.resumed(rows);
  }

  @Override
  public void discarded(TableName table, String cause) {
    to.discarded(table, cause);
  }

  @Override
  public void copied(long rows, long estimatedRows) {
    to.copied(rows, estimatedRows);
  }

  @Override
  public void retrying(DeltamarkException failure) {
    to.retrying(failure);
  }
}
