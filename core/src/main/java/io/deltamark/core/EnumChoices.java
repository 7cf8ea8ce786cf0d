package io.deltamark.core;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** Reads an enum constant as people write it. */
public final class EnumChoices {
  private EnumChoices() {}

  /** The constant whose {@code toString()} is the text, in any letter case. */
  public static <E extends Enum<E>> E parse(Class<E> type, String setting, String text) {
    for (E choice : type.getEnumConstants()) {
      if (choice.toString().equalsIgnoreCase(text.strip())) {
        return choice;
      }
    }
    throw new RefusedException(
        setting,
        "'" + text + "' is unknown",
        "Use one of "
            + Arrays.stream(type.getEnumConstants()).map(E::toString).collect(joining(", ")));
  }
}
