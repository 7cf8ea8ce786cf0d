package io.deltamark.extract.files;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.files.OutputFailure;
import io.deltamark.extract.Change;
import io.deltamark.extract.LoadSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.folder.DataFile;
import io.deltamark.extract.internal.folder.LoadJournal;
import io.deltamark.extract.internal.folder.ManifestCodec;
import io.deltamark.extract.internal.folder.OutputFolder;
import io.deltamark.extract.internal.folder.PullFileWriter;
import io.deltamark.extract.internal.folder.TableFileWriter;
import io.deltamark.extract.internal.output.OptionalLibraries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes each pull into a new subfolder, with files per table and a manifest. The subfolders' names
 * sort in pull order. One that has a {@code manifest.json} is complete and durable.
 */
public final class FolderSink implements LoadSink, AutoCloseable {
  private final OutputFolder output;
  private final FileOptions options;

  /** Null until the draft that an earlier process may have left has been read. */
  private @Nullable LoadJournal journal;

  private @Nullable PullFileWriter changes;
  private @Nullable FinishedPull finished;
  private boolean skipsEmptyPulls;

  private FolderSink(OutputFolder output, FileOptions options) {
    this.output = output;
    this.options = options;
  }

  /** Creates the folder if need be, and locks it against other pulls. */
  public static FolderSink open(Path folder, FileOptions options) {
    OptionalLibraries.requireFor(options);
    try {
      return new FolderSink(OutputFolder.open(folder), options);
    } catch (IOException e) {
      throw FailureException.of(folder, e, "Name a folder that can be written");
    }
  }

  /** Gives no subfolder to a pull with no change, as suits a follower. */
  public FolderSink skippingEmptyPulls() {
    skipsEmptyPulls = true;
    return this;
  }

  /** What the last {@link #commit} wrote; empty if it skipped an empty pull. */
  public Optional<FinishedPull> finished() {
    return Optional.ofNullable(finished);
  }

  /** Unless {@link #progress} was asked first, this drops a load that another process began. */
  @Override
  public synchronized void begin(List<PulledTable> tables) {
    dropChanges();
    if (journal == null) {
      adopt(new LoadJournal(output.draft(), options));
    }
    changes = new PullFileWriter(output.draft(), tables, options);
  }

  @Override
  public void accept(Change change) {
    requireNonNull(changes, "no pull has begun").write(change);
  }

  @Override
  public synchronized void commit(Watermark watermark) {
    List<ManifestCodec.Entry> entries =
        requireNonNull(changes, "no pull has begun").finish(journal());
    List<String> paths =
        entries.stream().flatMap(entry -> entry.files().stream()).map(DataFile::path).toList();
    finished = null;
    try {
      if (skipsEmptyPulls
          && paths.isEmpty()
          && entries.stream().noneMatch(ManifestCodec.Entry::reset)) {
        output.cleanDraft(List.of());
      } else {
        finished =
            FinishedPull.of(
                output.publish(ManifestCodec.render(watermark, options, entries), paths), entries);
      }
    } catch (IOException e) {
      throw OutputFailure.of(output.draft(), e);
    }
    changes = null;
    journal = null;
  }

  @Override
  public synchronized Optional<String> progress() {
    return journal().progress();
  }

  @Override
  public synchronized void save(String progress, Set<TableName> discarded) {
    dropChanges();
    try {
      journal().discard(progress, discarded);
    } catch (IOException e) {
      throw OutputFailure.of(output.draft(), e);
    }
  }

  @Override
  public synchronized Chunk chunk(PulledTable table) {
    dropChanges();
    String prefix = String.format(Locale.ROOT, "load-%07d", journal().nextChunkNumber());
    return new FileChunk(new TableFileWriter(output.draft(), prefix, table, options));
  }

  /** Drops an unfinished pull, but for the chunks that a load can go on from. */
  @Override
  public synchronized void close() {
    try (output) {
      dropChanges();
      if (journal != null && journal.progress().isEmpty()) {
        output.cleanDraft(List.of());
      }
    } catch (IOException e) {
      throw OutputFailure.of(output.draft(), e);
    }
  }

  private LoadJournal journal() {
    try {
      return journal != null ? journal : adopt(LoadJournal.read(output.draft(), options));
    } catch (IOException e) {
      throw OutputFailure.of(output.draft(), e);
    }
  }

  private LoadJournal adopt(LoadJournal kept) {
    try {
      output.cleanDraft(kept.paths());
    } catch (IOException e) {
      throw OutputFailure.of(output.draft(), e);
    }
    journal = kept;
    return kept;
  }

  private void dropChanges() {
    if (changes != null) {
      changes.discard();
      changes = null;
    }
  }

  private final class FileChunk implements Chunk {
    private final TableFileWriter files;
    private boolean kept;

    FileChunk(TableFileWriter files) {
      this.files = files;
    }

    @Override
    public void accept(Change change) {
      files.write(change);
    }

    @Override
    public void flush() {
      files.finish();
    }

    @Override
    public void commit(String progress) {
      List<DataFile> written = files.finish();
      // Keep the files even if the commit fails, because the journal may already list them.
      kept = true;
      synchronized (FolderSink.this) {
        try {
          journal().addChunk(progress, files.table().name(), written);
        } catch (IOException e) {
          throw OutputFailure.of(output.draft(), e);
        }
      }
    }

    @Override
    public void close() {
      if (!kept) {
        files.discard();
      }
    }
  }
}
