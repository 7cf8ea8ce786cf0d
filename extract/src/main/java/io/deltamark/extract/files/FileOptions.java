package io.deltamark.extract.files;

import io.deltamark.core.RefusedException;
import java.util.Collection;
import java.util.Set;
import java.util.function.Consumer;

/** How a pull's files are written. Immutable; start from {@link #of}. */
public final class FileOptions {
  /** The size at which a file ends unless another is chosen. */
  public static final long DEFAULT_FILE_BYTES = 128L << 20;

  private final FileFormat format;
  private Compression compression;
  private long fileBytes = DEFAULT_FILE_BYTES;
  private boolean spreadsheetSafe;
  private Set<String> textColumns = Set.of();

  private FileOptions(FileFormat format) {
    this.format = format;
    this.compression = format == FileFormat.PARQUET ? Compression.SNAPPY : Compression.NONE;
  }

  /** Parquet compressed with Snappy, or text that is not compressed. */
  public static FileOptions of(FileFormat format) {
    return new FileOptions(format);
  }

  public FileFormat format() {
    return format;
  }

  public Compression compression() {
    return compression;
  }

  public FileOptions withCompression(Compression chosen) {
    if (chosen == Compression.SNAPPY && format != FileFormat.PARQUET) {
      throw new RefusedException("compression", "snappy is for parquet only", "Use gzip or zstd");
    }
    return with(copy -> copy.compression = chosen);
  }

  public long fileBytes() {
    return fileBytes;
  }

  /** Starts the next file once this many bytes are on disk. */
  public FileOptions withFileBytes(long bytes) {
    if (bytes <= 0) {
      throw new RefusedException(
          "file size", "it must be more than zero", "Give one such as 128MB");
    }
    return with(copy -> copy.fileBytes = bytes);
  }

  public boolean spreadsheetSafe() {
    return spreadsheetSafe;
  }

  /** In CSV, puts an apostrophe before each cell that a spreadsheet could run as a formula. */
  public FileOptions withSpreadsheetSafe(boolean safe) {
    requireFormat(safe, FileFormat.CSV, "spreadsheet-safe");
    return with(copy -> copy.spreadsheetSafe = safe);
  }

  public Set<String> textColumns() {
    return textColumns;
  }

  /**
   * In Parquet and Debezium's envelope, stores the columns of these names, in any table and letter
   * case, as text.
   */
  public FileOptions withTextColumns(Collection<String> names) {
    requireFormat(
        !names.isEmpty() && format != FileFormat.DEBEZIUM, FileFormat.PARQUET, "text-columns");
    return with(copy -> copy.textColumns = Set.copyOf(names));
  }

  private void requireFormat(boolean used, FileFormat needed, String option) {
    if (used && format != needed) {
      throw new RefusedException(
          option,
          "it has no effect on " + format,
          "Choose the format " + needed + ", or leave it out");
    }
  }

  private FileOptions with(Consumer<FileOptions> change) {
    FileOptions copy = new FileOptions(format);
    copy.compression = compression;
    copy.fileBytes = fileBytes;
    copy.spreadsheetSafe = spreadsheetSafe;
    copy.textColumns = textColumns;
    change.accept(copy);
    return copy;
  }
}
