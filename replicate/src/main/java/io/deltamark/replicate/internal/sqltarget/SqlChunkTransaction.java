package io.deltamark.replicate.internal.sqltarget;

import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.merge.BulkLoader;
import io.deltamark.replicate.internal.merge.ChangeStager;
import io.deltamark.replicate.internal.merge.MergeRunner;
import io.deltamark.replicate.internal.merge.MergeTarget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One chunk's transaction, on a connection of its own. */
public final class SqlChunkTransaction implements LoadSink.Chunk {
  private final EngineSession link;
  private final TableName state;
  private final MergeTarget destination;
  private final PulledTable table;
  private final boolean onlyNewKeys;
  private final Owner owner;
  private final Map<String, Long> replaced = new HashMap<>();
  private final ChangeStager staging;
  private @Nullable BulkLoader direct;
  private boolean begun;
  private long rows;
  private Counts written = Counts.NONE;
  private boolean committed;

  /** Stores the progress with the chunk, and takes the connection back. */
  public interface Owner {
    void commit(EngineSession via, String progress, Counts written, Map<String, Long> replaced);

    void release(EngineSession free);
  }

  public SqlChunkTransaction(
      EngineSession link,
      TableName state,
      MergeTarget destination,
      PulledTable table,
      boolean onlyNewKeys,
      Owner owner) {
    this.link = link;
    this.state = state;
    this.destination = destination;
    this.table = table;
    this.onlyNewKeys = onlyNewKeys;
    this.owner = owner;
    this.staging = new ChangeStager(link, destination, replaced);
  }

  private void begin() {
    begun = true;
    link.writer().begin();
    link.writer().joinLock(state);
    if (onlyNewKeys) {
      direct =
          new BulkLoader(
              link,
              destination,
              table.columns(),
              true,
              replaced,
              columns -> link.dialect().table(destination.table().name()));
    }
  }

  @Override
  public void accept(Change change) {
    if (!begun) {
      begin();
    }
    if (direct != null) {
      direct.add(change.row());
    } else {
      staging.add(change);
    }
    rows++;
  }

  @Override
  public void flush() {
    if (!begun) {
      begin();
    }
    if (direct != null) {
      direct.flush();
      written = new Counts(rows, 0, 0);
    } else {
      written =
          new MergeRunner(link, link.session().dictionary().serverTime())
              .run(List.of(staging.finish()), any -> List.of(), () -> {});
    }
  }

  @Override
  public void commit(String progress) {
    owner.commit(link, progress, written, replaced);
    link.writer().dropStagingTables();
    committed = true;
  }

  @Override
  public void close() {
    if (committed) {
      owner.release(link);
    } else {
      link.close();
    }
  }
}
