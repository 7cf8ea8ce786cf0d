package io.deltamark.cli.pull;

import io.deltamark.core.internal.Choices;
import java.util.Locale;

/** How the lines on standard error are written. */
public enum LogFormat {
  TEXT,
  JSON;

  public static LogFormat parse(String text) {
    return Choices.parse(LogFormat.class, "log format", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
