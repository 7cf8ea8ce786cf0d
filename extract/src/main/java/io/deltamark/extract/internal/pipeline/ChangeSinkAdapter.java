package io.deltamark.extract.internal.pipeline;

import io.deltamark.extract.Change;
import io.deltamark.extract.ChangeSink;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.Pull;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.source.SourceIdentity;
import java.util.List;
import java.util.Optional;

/** Adapts a sink that need not store its position. It starts at the request's watermark. */
public final class ChangeSinkAdapter implements PipelineSink {
  private final ChangeSink sink;
  private final Optional<PipelineSink> positionOwner;
  private final Optional<LoadSink> chunks;
  private final Finality finality;
  private Watermark committed;
  private boolean hasCommitted;

  public ChangeSinkAdapter(
      ChangeSink sink, Optional<LoadSink> chunks, Watermark since, Finality finality) {
    this.sink = sink;
    this.positionOwner = sink instanceof PipelineSink own ? Optional.of(own) : Optional.empty();
    this.chunks = chunks;
    this.committed = since;
    this.finality = finality;
  }

  /** A table missing from the request's watermark is sent whole, even if the sink has it. */
  @Override
  public Watermark position() {
    Watermark stored = positionOwner.map(PipelineSink::position).orElse(committed);
    return hasCommitted ? stored : stored.only(committed.tables());
  }

  @Override
  public Optional<LoadSink> chunks() {
    return chunks;
  }

  @Override
  public Finality finality() {
    return positionOwner.map(PipelineSink::finality).orElse(finality);
  }

  @Override
  public boolean dropsUnfinishedPulls() {
    return chunks.isPresent();
  }

  @Override
  public void admit(SourceIdentity source) {
    positionOwner.ifPresent(own -> own.admit(source));
  }

  @Override
  public void begin(List<PulledTable> tables) {
    sink.begin(tables);
  }

  @Override
  public void accept(Change change) {
    sink.accept(change);
  }

  @Override
  public void beforeCommit(Pull pull) {
    sink.beforeCommit(pull);
  }

  @Override
  public void commit(Watermark watermark) {
    sink.commit(watermark);
    committed = watermark;
    hasCommitted = true;
  }

  @Override
  public void abandon() {
    positionOwner.ifPresent(PipelineSink::abandon);
  }

  @Override
  public void cancel() {
    positionOwner.ifPresent(PipelineSink::cancel);
  }
}
