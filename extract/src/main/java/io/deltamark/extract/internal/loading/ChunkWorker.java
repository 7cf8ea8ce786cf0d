package io.deltamark.extract.internal.loading;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Database;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.errors.TableErrors;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.StaleWatermarkException;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.pull.PullContext;
import io.deltamark.extract.internal.pull.PullOpener;
import io.deltamark.extract.internal.pull.SnapshotPull;
import io.deltamark.extract.internal.reading.ChangeQuery;
import io.deltamark.extract.internal.reading.TableQueryBuilder;
import io.deltamark.extract.internal.selection.CapturedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Copies chunk after chunk, each on a snapshot of its own. */
final class ChunkWorker implements Runnable {
  private static final int ROWS_PER_REPORT = 4_096;

  private final Database database;
  private final PullRequest request;
  private final LoadSink sink;
  private final ChunkQueue queue;
  private final Runnable checkpoint;

  /** The checkpoint is run often, and may throw to stop the load. */
  ChunkWorker(
      Database database,
      PullRequest request,
      LoadSink sink,
      ChunkQueue queue,
      Runnable checkpoint) {
    this.database = database;
    this.request = request;
    this.sink = sink;
    this.queue = queue;
    this.checkpoint = checkpoint;
  }

  @Override
  public void run() {
    try {
      copyAll();
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static FailureException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return FailureException.lasting(
        "load", "it was interrupted", "Pull again to go on with it", cause);
  }

  private void copyAll() throws InterruptedException {

    while (true) {
      checkpoint.run();
      Optional<ChunkQueue.Claim> claim = queue.claim();
      if (claim.isEmpty()) {
        return;
      }
      try (ChunkQueue.Claim mine = claim.get()) {
        copy(mine);
      } catch (StaleWatermarkException forThePlanner) {
        queue.stopHandingOut();
      } catch (DeltamarkException e) {
        claim.get().sizer().recordFailure();
        throw e;
      } catch (OutOfMemoryError e) {
        throw TableErrors.outOfMemory(claim.get().table(), e);
      }
    }
  }

  private void copy(ChunkQueue.Claim claim) {
    long started = System.nanoTime();
    long size = claim.sizer().nextSize();
    PullRequest own =
        request
            .withTables(TableSelector.of(List.of(claim.table())))
            .withSince(Watermark.of(Map.of(claim.table(), claim.load().mark())))
            .withResync(false);
    Optional<SnapshotPull> opened =
        new PullOpener(Session.openLeased(database), own)
            .withContext(opening -> open(opening, claim, size));
    if (opened.isEmpty()) {
      queue.stopHandingOut();
      return;
    }
    try (SnapshotPull pull = opened.get();
        LoadSink.Chunk chunk = sink.chunk(pull.tables().get(0))) {
      long rows = 0;
      while (pull.next()) {
        chunk.accept(pull.change());
        if (++rows % ROWS_PER_REPORT == 0) {
          checkpoint.run();
          claim.reportRowsRead(rows);
          if (queue.isAborted()) {
            return;
          }
        }
      }
      String position = requireNonNull(pull.watermark().marks().get(claim.table())).position();
      claim.sizer().recordDuration(size, System.nanoTime() - started);
      claim.reportRowsRead(rows);
      chunk.flush();
      claim.commit(chunk, position);
    }
  }

  /** Empty, with the opening closed, if the table's load cannot simply go on. */
  private Optional<SnapshotPull> open(PullContext opening, ChunkQueue.Claim claim, long size) {
    CapturedTable table = opening.tables().get(0);
    TableLoadProgress load = claim.load();
    LoadValidator check = new LoadValidator(opening, table, load, request);
    KeyRangeSplitter order = new KeyRangeSplitter(opening, table);
    if (check.findStaleCause().isPresent() || check.findRestartCause(order).isPresent()) {
      opening.close();
      return Optional.empty();
    }
    check.recordConsumer();
    opening.snapshot().beforeReads(true);
    opening.snapshot().beforeQuery(Set.of(table.name()));
    claim.recordSnapshot(check.mark(), order.findChunkEnd(claim.range(), size));

    PulledTable pulled =
        new PulledTable(
            table.name(),
            table.capture().mode().id(),
            table.columns().stream()
                .filter(column -> load.columns().contains(column.name()))
                .toList(),
            table.capture().key(),
            Optional.of(load.cause()),
            load.estimatedRows());
    List<ChangeQuery> reads =
        new TableQueryBuilder(
                opening.session().dialect(),
                opening.snapshot().syntax(),
                table,
                pulled,
                request.keysOnly())
            .chunk(order.conditions(claim.range()), load.filling());
    return Optional.of(
        new SnapshotPull(
            opening.session(),
            opening.snapshot(),
            List.of(table),
            List.of(pulled),
            reads,
            position -> Watermark.of(Map.of(table.name(), check.markAt(position)))));
  }
}
