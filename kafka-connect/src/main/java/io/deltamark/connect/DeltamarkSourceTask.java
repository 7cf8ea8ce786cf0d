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

  private final Outbox outbox = new Outbox();
  private @Nullable Puller puller;
  private @Nullable Thread thread;

  @Override
  public String version() {
    return DeltamarkSourceConnector.ownVersion();
  }

  @Override
  public void start(Map<String, String> properties) {
    ConnectorSettings settings = new ConnectorSettings(properties);
    puller =
        new Puller(
            settings, new Positions(settings, context.offsetStorageReader(), outbox), outbox);
    thread = new Thread(puller, "deltamark-" + settings.prefix());
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    Outbox.Batch batch = outbox.take();
    TransactionContext transactions = context.transactionContext();
    if (transactions != null && batch.ending() == Outbox.Ending.COMMIT) {
      transactions.commitTransaction();
    }
    if (transactions != null && batch.ending() == Outbox.Ending.ABORT) {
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
    if (written == null && puller != null && Positions.isHeartbeat(record)) {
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
