package io.deltamark.core.internal.mode;

import java.util.Locale;

/** Which keys a mode's triggers append to the key log. */
public enum LoggedKeys {
  /** There is no trigger and no key log. */
  NONE,
  /** The keys of deleted rows, and the old key of a row whose key changed. */
  DELETED,
  /** The key of every row that is inserted, updated or deleted. */
  CHANGED;

  /** The word for these keys in a changeset's comment. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
