package io.deltamark.replicate;

import io.deltamark.core.EnumChoices;
import java.util.Locale;

/** What a target does with a row that the source has deleted. */
public enum Deletes {
  /** Delete it; in a history, close its version. */
  APPLY,
  /** Keep it, with the time in {@code dm_deleted_at}. */
  MARK,
  /** Keep it as it is. */
  IGNORE;

  /** The choice of this name, in any letter case. */
  public static Deletes parse(String text) {
    return EnumChoices.parse(Deletes.class, "deletes", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
