package io.deltamark.replicate.internal.sync;

import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.Link;
import io.deltamark.replicate.internal.write.Destination;
import io.deltamark.replicate.internal.write.Loader;
import io.deltamark.replicate.internal.write.Merger;
import io.deltamark.replicate.internal.write.Staging;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One chunk's transaction, on a connection of its own. */
final class TargetChunk implements LoadSink.Chunk {
  private final Link link;
  private final TableName state;
  private final Destination destination;
  private final PulledTable table;
  private final boolean onlyNewKeys;
  private final Owner owner;
  private final Map<String, Long> replaced = new HashMap<>();
  private final Staging staging;
  private @Nullable Loader direct;
  private boolean begun;
  private long rows;
  private Counts written = Counts.NONE;
  private boolean committed;

  /** Stores the progress with the chunk, and takes the connection back. */
  interface Owner {
    void commit(Link via, String progress, Counts written, Map<String, Long> replaced);

    void release(Link free);
  }

  TargetChunk(
      Link link,
      TableName state,
      Destination destination,
      PulledTable table,
      boolean onlyNewKeys,
      Owner owner) {
    this.link = link;
    this.state = state;
    this.destination = destination;
    this.table = table;
    this.onlyNewKeys = onlyNewKeys;
    this.owner = owner;
    this.staging = new Staging(link, destination, replaced);
  }

  private void begin() {
    begun = true;
    link.writes().begin();
    link.writes().joinLock(state);
    if (onlyNewKeys) {
      direct =
          new Loader(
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
          new Merger(link, link.session().dictionary().now())
              .run(List.of(staging.finish()), any -> List.of(), () -> {});
    }
  }

  @Override
  public void commit(String progress) {
    owner.commit(link, progress, written, replaced);
    link.writes().dropScratch();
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
