package io.deltamark.bench;

import io.deltamark.core.EnumChoices;
import java.util.Locale;

/** A kind of throwaway server that the benchmark can start for itself. */
public enum Throwaway {
  POSTGRESQL,
  MARIADB,
  MYSQL;

  /** The kind of this name, in any letter case. */
  public static Throwaway parse(String text) {
    return EnumChoices.parse(Throwaway.class, "server", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
