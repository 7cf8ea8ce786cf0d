package io.deltamark.core;

import java.util.Locale;

/** What a pull does when a partition has left its table. */
public enum PartitionDropPolicy {
  /** Send the table again, so that the copy loses those rows too. */
  RESET,
  /** Go on, so that the copy keeps those rows. */
  IGNORE,
  /** Stop with the cause. */
  STOP;

  /** The policy of this name, in any letter case. */
  public static PartitionDropPolicy parse(String text) {
    return EnumChoices.parse(PartitionDropPolicy.class, "on-partition-drop", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
