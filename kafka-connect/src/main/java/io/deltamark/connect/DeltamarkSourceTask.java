package io.deltamark.connect;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.TransactionContext;
import org.jspecify.annotations.Nullable;

/**
 * Hands Connect the records that a thread of its own pulls, so that a pull can outlast many polls.
 */
public final class DeltamarkSourceTask extends SourceTask {
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(2);

  private final RecordQueue outbox = new RecordQueue();
  private @Nullable TaskWorker puller;
  private @Nullable Thread thread;

  @Override
  public String version() {
    return DeltamarkSourceConnector.ownVersion();
  }

  @Override
  public void start(Map<String, String> properties) {
    ConnectorSettings settings = new ConnectorSettings(properties);
    puller =
        new TaskWorker(
            settings, new TaskOffsets(settings, context.offsetStorageReader(), outbox), outbox);
    thread = new Thread(puller, "deltamark-" + settings.prefix());
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    RecordQueue.Batch batch = outbox.take();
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
    if (puller != null) {
      puller.offsetsWereCommitted();
    }
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata written) {
    if (written == null && puller != null && TaskOffsets.isHeartbeat(record)) {
      puller.heartbeatWasDropped();
    }
  }

  @Override
  public void stop() {
    outbox.stop();
    if (puller != null) {
      puller.stop();
    }
    try {
      if (thread != null) {
        thread.join(STOP_PATIENCE.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
