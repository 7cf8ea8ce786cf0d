package io.deltamark.sandbox.internal;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The version number that a server program prints for {@code --version}. */
public record ProgramVersion(String text) implements Comparable<ProgramVersion> {
  // MySQL's line starts with the program's path, which may hold numbers too.
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\(PostgreSQL\\)| Ver) (\\d+(?:\\.\\d+)*)");

  public static Optional<ProgramVersion> in(String banner) {
    Matcher number = NUMBER.matcher(banner);
    return number.find() ? Optional.of(new ProgramVersion(number.group(1))) : Optional.empty();
  }

  public int major() {
    return parts()[0];
  }

  @Override
  public int compareTo(ProgramVersion other) {
    return Arrays.compare(parts(), other.parts());
  }

  private int[] parts() {
    return Arrays.stream(text.split("\\.")).mapToInt(Integer::parseInt).toArray();
  }
}
