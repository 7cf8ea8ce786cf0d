package io.deltamark.sandbox.internal;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The version number that a server program prints for {@code --version}. */
public record ProgramVersion(String text) implements Comparable<ProgramVersion> {
  /** The number that follows this label in a program's banner. */
  public static Optional<ProgramVersion> after(String label, String banner) {
    Matcher number = Pattern.compile(Pattern.quote(label) + " (\\d+(?:\\.\\d+)*)").matcher(banner);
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
