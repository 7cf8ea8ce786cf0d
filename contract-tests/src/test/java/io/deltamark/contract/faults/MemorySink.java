package io.deltamark.contract.faults;

import io.deltamark.extract.Change;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import java.util.ArrayList;
import java.util.List;

/** Keeps its position and a count of upserts, and runs some work at each pull's first upsert. */
final class MemorySink implements PipelineSink {
  private final Runnable atFirstUpsert;
  private volatile Watermark position = Watermark.NONE;
  private final List<String> pending = new ArrayList<>();
  private List<String> keys = List.of();

  MemorySink() {
    this(() -> {});
  }

  MemorySink(Runnable atFirstUpsert) {
    this.atFirstUpsert = atFirstUpsert;
  }

  /** The keys of the last complete pull's upserts. */
  List<String> keys() {
    return keys;
  }

  @Override
  public Watermark position() {
    return position;
  }

  @Override
  public void begin(List<PulledTable> tables) {
    pending.clear();
  }

  @Override
  public void accept(Change change) {
    if (change.operation() == Change.Operation.UPSERT) {
      if (pending.isEmpty()) {
        atFirstUpsert.run();
      }
      pending.add(change.key().text(0));
    }
  }

  @Override
  public void commit(Watermark watermark) {
    keys = List.copyOf(pending);
    position = watermark;
  }
}
