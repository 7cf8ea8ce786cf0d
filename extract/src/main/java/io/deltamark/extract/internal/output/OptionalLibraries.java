package io.deltamark.extract.internal.output;

import io.deltamark.core.RefusedException;
import io.deltamark.extract.files.Compression;
import io.deltamark.extract.files.FileFormat;
import io.deltamark.extract.files.FileOptions;

/** Checks for the optional libraries before a pull starts, so that it cannot fail halfway. */
public final class OptionalLibraries {
  private OptionalLibraries() {}

  public static void requireFor(FileOptions options) {
    if (options.format() == FileFormat.PARQUET) {
      require(
          options.format(),
          "org.apache.parquet.hadoop.ParquetFileWriter",
          "org.apache.parquet:parquet-hadoop");
    }
    if (options.compression() == Compression.ZSTD || options.compression() == Compression.SNAPPY) {
      require(options.compression(), "io.airlift.compress.Compressor", "io.airlift:aircompressor");
    }
  }

  private static void require(Object feature, String className, String artifact) {
    try {
      Class.forName(className, false, OptionalLibraries.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new RefusedException(
          feature, "its library is not on the class path", "Add " + artifact, e);
    }
  }
}
