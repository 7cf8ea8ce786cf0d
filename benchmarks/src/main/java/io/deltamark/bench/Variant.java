package io.deltamark.bench;

import io.deltamark.core.EnumChoices;
import java.util.Locale;

/** What is put on a table to compare it with the bare one. */
public enum Variant {
  /** No trigger: the baseline that the others are compared with. */
  NONE,
  /** A last-modified row trigger and a delete-audit row trigger, with no index and no guards. */
  CLASSIC,
  STAMP,
  STAMP_NO_INDEX,
  LOG,
  CLOCK,
  /** {@code stamp} on a parent and {@code parent} mode on its children. */
  PARENT_ONLY,
  /** PgQ's {@code jsontriga}, which queues whole rows. */
  PGQ;

  /** The variant of this name, in any letter case. */
  public static Variant parse(String text) {
    return EnumChoices.parse(Variant.class, "variant", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
