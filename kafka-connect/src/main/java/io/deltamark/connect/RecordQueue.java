package io.deltamark.connect;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The few batches of records between the thread that pulls and the one that polls. A full outbox
 * holds the pull back.
 */
final class RecordQueue {
  private static final int BATCHES = 4;
  private static final int BATCH_RECORDS = 1_000;
  private static final int BATCH_BYTES = 1 << 20;
  private static final long WAIT_MILLIS = 100;

  private final BlockingQueue<Batch> queue = new ArrayBlockingQueue<>(BATCHES);
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private List<SourceRecord> filling = new ArrayList<>();
  private long bytes;
  private boolean unended;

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
    // A full batch leaves only with the next record, so that an ending always has a record to
    // follow.
    if (filling.size() >= BATCH_RECORDS || bytes >= BATCH_BYTES) {
      send(TransactionEnd.NONE);
    }
    filling.add(record);
    bytes += size;
    unended = true;
  }

  /** Ends the transaction of the records since the last ending, if there are any. */
  void endTransaction(TransactionEnd ending) {
    if (unended) {
      send(ending);
      unended = false;
    }
  }

  private void send(TransactionEnd ending) {
    try {
      while (!queue.offer(new Batch(filling, ending), WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
        pause(Duration.ZERO);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TaskStoppedException();
    }
    filling = new ArrayList<>();
    bytes = 0;
    pause(Duration.ZERO);
  }

  /** Waits, unless the task is stopped. */
  void pause(Duration time) {
    try {
      if (stopped.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new TaskStoppedException();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TaskStoppedException();
    }
  }

  /** Has a poll throw this, after the records that are waiting. */
  void reportFailure(RuntimeException error) {
    failure.set(error);
  }

  /** The next batch; an empty one if none comes soon. */
  Batch take() throws InterruptedException {
    Batch batch = queue.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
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
    stopped.countDown();
  }
}
