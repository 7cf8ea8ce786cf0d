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
final class FirstLoad implements LoadSink, PipelineSink {
  private final ConnectorSettings settings;
  private final Positions positions;
  private final Outbox outbox;
  private final TableName table;
  private final Watermark start;

  /**
   * Whether every row that was ever sent belongs to this load. If not, pulls go on from the start,
   * which heals the others.
   */
  private boolean clean;

  private @Nullable TableRecords closing;

  FirstLoad(
      ConnectorSettings settings,
      Positions positions,
      Outbox outbox,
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
    TableRecords records = new TableRecords(settings, pulled, positions, outbox);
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
          outbox.end(Outbox.Ending.ABORT);
        }
      }
    };
  }

  @Override
  public void begin(List<PulledTable> tables) {
    dropUnfinished();
    closing = new TableRecords(settings, tables.get(0), positions, outbox);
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
    outbox.end(Outbox.Ending.ABORT);
  }

  private void store(TableOffset offset) {
    positions.send(table, offset);
    outbox.end(Outbox.Ending.COMMIT);
  }
}
