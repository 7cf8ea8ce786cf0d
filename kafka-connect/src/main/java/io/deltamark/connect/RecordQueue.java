package io.deltamark.connect;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A bounded queue from the pulling thread to the polling one. When full, it blocks the pull. */
final class RecordQueue {
  private static final int BATCHES = 4;
  private static final int BATCH_RECORDS = 1_000;
  private static final int BATCH_BYTES = 1 << 20;
  private static final long WAIT_MILLIS = 100;

  private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(BATCHES);
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private volatile boolean stopped;
  private List<SourceRecord> filling = new ArrayList<>();
  private long bytes;
  private boolean inTransaction;

  /** What becomes of the transaction after a batch, where the connector defines transactions. */
  enum TransactionEnd {
    NONE,
    COMMIT,
    ABORT
  }

  record Batch(List<SourceRecord> records, TransactionEnd ending) {}

  /** Unwinds the pull that is under way. */
  static final class TaskStoppedException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  void add(SourceRecord record, int size) {
    // A full batch waits for the next record, because a transaction cannot end on an empty batch.
    if (filling.size() >= BATCH_RECORDS || bytes >= BATCH_BYTES) {
      send(TransactionEnd.NONE);
    }
    filling.add(record);
    bytes += size;
    inTransaction = true;
  }

  /** Ends the open transaction, if any record was added since the last one ended. */
  void endTransaction(TransactionEnd ending) {
    if (inTransaction) {
      send(ending);
      inTransaction = false;
    }
  }

  private void send(TransactionEnd ending) {
    try {
      while (!batches.offer(new Batch(filling, ending), WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
        throwIfStopped();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TaskStoppedException();
    }
    filling = new ArrayList<>();
    bytes = 0;
    throwIfStopped();
  }

  private void throwIfStopped() {
    if (stopped || Thread.currentThread().isInterrupted()) {
      throw new TaskStoppedException();
    }
  }

  /** Makes a poll throw this error, once the waiting records have been taken. */
  void reportFailure(RuntimeException error) {
    failure.set(error);
  }

  /** The next batch; an empty one if none comes soon. */
  Batch take() throws InterruptedException {
    Batch batch = batches.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
    if (batch != null) {
      return batch;
    }
    RuntimeException error = failure.getAndSet(null);
    if (error != null) {
      throw error;
    }
    return new Batch(List.of(), TransactionEnd.NONE);
  }

  void stop() {
    stopped = true;
  }
}
