package io.deltamark.extract.files;

import io.deltamark.core.EnumChoices;
import java.util.Locale;

/** How a text file as a whole, or the pages of a Parquet file, are compressed. */
public enum Compression {
  NONE,
  GZIP,
  /** Needs {@code io.airlift:aircompressor} on the class path. */
  ZSTD,
  /** For Parquet only. Needs {@code io.airlift:aircompressor} on the class path. */
  SNAPPY;

  /** Reads a name in any letter case. */
  public static Compression parse(String text) {
    return EnumChoices.parse(Compression.class, "compression", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
