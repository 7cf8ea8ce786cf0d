package io.deltamark.extract.files;

import io.deltamark.core.TableName;
import io.deltamark.extract.internal.folder.DataFile;
import io.deltamark.extract.internal.folder.ManifestCodec;
import io.deltamark.extract.internal.output.FlatRowLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A pull that is complete on disk.
 *
 * @param folder holds its manifest, and never changes again
 */
public record FinishedPull(Path folder, List<SetAside> setAside) {
  /**
   * Values that a Parquet column's type cannot hold. They are NULL there.
   *
   * @param keptIn the column that holds their text
   */
  public record SetAside(TableName table, String column, long values, String keptIn) {}

  static FinishedPull of(Path folder, List<ManifestCodec.Entry> entries) {
    List<SetAside> setAside = new ArrayList<>();
    for (ManifestCodec.Entry entry : entries) {
      Map<String, Long> counts = new TreeMap<>();
      for (DataFile file : entry.files()) {
        file.setAside().forEach((column, count) -> counts.merge(column, count, Long::sum));
      }
      TableName table = entry.table().name();
      String keptIn = FlatRowLayout.exactColumn(entry.table());
      counts.forEach((column, count) -> setAside.add(new SetAside(table, column, count, keptIn)));
    }
    return new FinishedPull(folder, List.copyOf(setAside));
  }
}
