package io.deltamark.extract.internal.folder;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.files.FileOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes the files of one pull, whose changes arrive table by table. */
public final class PullFileWriter {
  private final Map<TableName, TableOutput> tables = new LinkedHashMap<>();
  private @Nullable TableOutput current;

  private static final class TableOutput {
    final TableFileWriter files;
    boolean reset;
    List<String> clearKey = List.of();

    TableOutput(TableFileWriter files) {
      this.files = files;
    }
  }

  public PullFileWriter(Path draft, List<PulledTable> pulled, FileOptions options) {
    pulled.forEach(
        table ->
            tables.put(
                table.name(), new TableOutput(new TableFileWriter(draft, "part", table, options))));
  }

  public void write(Change change) {
    TableOutput changes = changesOf(change.table().name());
    if (change.operation() == Change.Operation.RESET) {
      changes.reset = true;
      return;
    }
    if (change.operation() == Change.Operation.CLEAR && changes.clearKey.isEmpty()) {
      changes.clearKey = change.key().columns().stream().map(Column::name).toList();
    }
    changes.files.write(change);
  }

  private TableOutput changesOf(TableName table) {
    if (current != null) {
      if (current.files.table().name().equals(table)) {
        return current;
      }
      current.files.finish();
    }
    current = requireNonNull(tables.get(table), "the table is not one of this pull's");
    return current;
  }

  /** Makes the files durable. A table's chunks come first, unless a later reset replaced them. */
  public List<ManifestCodec.Entry> finish(LoadJournal journal) {
    List<ManifestCodec.Entry> entries = new ArrayList<>();
    for (TableOutput changes : tables.values()) {
      PulledTable table = changes.files.table();
      Optional<List<DataFile>> chunks =
          journal.chunksOf(table.name()).filter(any -> !changes.reset);
      List<DataFile> files = new ArrayList<>(chunks.orElse(List.of()));
      files.addAll(changes.files.finish());
      boolean reset = changes.reset || chunks.isPresent();
      entries.add(new ManifestCodec.Entry(table, reset, changes.clearKey, files));
    }
    return entries;
  }

  public void discard() {
    tables.values().forEach(changes -> changes.files.discard());
  }
}
