package io.deltamark.connect;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends one table's first load, and keeps its progress in the table's offset. Each chunk is one
 * transaction.
 */
final class FirstLoadSink implements LoadSink, PipelineSink {
  private final ConnectorSettings settings;
  private final TaskOffsets positions;
  private final RecordQueue outbox;
  private final TableName table;
  private final Watermark start;

  /**
   * Whether every row that was ever sent belongs to this load. If not, pulls go on from the start,
   * which heals the others.
   */
  private boolean clean;

  private @Nullable ChangeRecordWriter closing;

  FirstLoadSink(
      ConnectorSettings settings,
      TaskOffsets positions,
      RecordQueue outbox,
      TableName table,
      boolean untouched) {
    this.settings = settings;
    this.positions = positions;
    this.outbox = outbox;
    this.table = table;
    this.start = positions.of(table).watermark();
    this.clean = untouched;
  }

  /** The table has none until its load ends; its start only heals what an unfinished one sent. */
  @Override
  public Watermark position() {
    return Watermark.NONE;
  }

  @Override
  public Optional<String> progress() {
    return positions.of(table).load().filter(progress -> !progress.isEmpty());
  }

  @Override
  public void save(String progress, Set<TableName> discarded) {
    dropUnfinished();
    clean = clean && discarded.isEmpty();
    store(new TableOffset(start, Optional.of(progress)));
  }

  @Override
  public Chunk chunk(PulledTable pulled) {
    dropUnfinished();
    ChangeRecordWriter records = new ChangeRecordWriter(settings, pulled, positions, outbox);
    return new Chunk() {
      private boolean stored;

      @Override
      public void accept(Change change) {
        records.send(change);
      }

      @Override
      public void commit(String progress) {
        store(new TableOffset(start, Optional.of(progress)));
        stored = true;
      }

      @Override
      public void close() {
        if (!stored) {
          clean = false;
          outbox.endTransaction(RecordQueue.TransactionEnd.ABORT);
        }
      }
    };
  }

  @Override
  public void begin(List<PulledTable> tables) {
    dropUnfinished();
    closing = new ChangeRecordWriter(settings, tables.get(0), positions, outbox);
  }

  @Override
  public void accept(Change change) {
    if (change.operation() != Change.Operation.RESET) {
      requireNonNull(closing).send(change);
    }
  }

  @Override
  public void commit(Watermark watermark) {
    store(new TableOffset(clean ? watermark : start, Optional.empty()));
  }

  private void dropUnfinished() {
    clean = clean && closing == null;
    closing = null;
    outbox.endTransaction(RecordQueue.TransactionEnd.ABORT);
  }

  private void store(TableOffset offset) {
    positions.advanceWithHeartbeat(table, offset);
    outbox.endTransaction(RecordQueue.TransactionEnd.COMMIT);
  }
}
