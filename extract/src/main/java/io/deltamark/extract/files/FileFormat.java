package io.deltamark.extract.files;

import io.deltamark.core.EnumChoices;
import java.util.Locale;

/** The forms in which a table's changes can be stored. */
public enum FileFormat {
  JSONL,
  CSV,
  /** Needs {@code org.apache.parquet:parquet-hadoop} on the class path, but not Hadoop. */
  PARQUET,
  /** JSON Lines in Debezium's envelope. */
  DEBEZIUM;

  /** Reads a name in any letter case. */
  public static FileFormat parse(String text) {
    return EnumChoices.parse(FileFormat.class, "format", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
