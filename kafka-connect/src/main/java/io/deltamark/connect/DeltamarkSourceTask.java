package io.deltamark.connect;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.TransactionContext;
import org.jspecify.annotations.Nullable;

/** Hands Connect the records of a {@link TaskWorker}, whose pulls can outlast many polls. */
public final class DeltamarkSourceTask extends SourceTask {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);

  private final RecordQueue queue = new RecordQueue();
  private @Nullable TaskWorker worker;
  private @Nullable Thread thread;

  @Override
  public String version() {
    return DeltamarkSourceConnector.ownVersion();
  }

  @Override
  public void start(Map<String, String> properties) {
    ConnectorSettings settings = new ConnectorSettings(properties);
    worker =
        new TaskWorker(
            settings, new TaskOffsets(settings, context.offsetStorageReader(), queue), queue);
    thread = new Thread(worker, "deltamark-" + settings.prefix());
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    RecordQueue.Batch batch = queue.take();
    TransactionContext transactions = context.transactionContext();
    if (transactions != null && batch.ending() == RecordQueue.TransactionEnd.COMMIT) {
      transactions.commitTransaction();
    }
    if (transactions != null && batch.ending() == RecordQueue.TransactionEnd.ABORT) {
      transactions.abortTransaction();
    }
    return batch.records();
  }

  @Override
  public void commit() {
    if (worker != null) {
      worker.offsetsWereCommitted();
    }
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata written) {
    if (written == null && worker != null && TaskOffsets.isHeartbeat(record)) {
      worker.heartbeatWasDropped();
    }
  }

  @Override
  public void stop() {
    queue.stop();
    if (worker != null) {
      worker.stop();
    }
    try {
      if (thread != null) {
        thread.join(STOP_TIMEOUT.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
