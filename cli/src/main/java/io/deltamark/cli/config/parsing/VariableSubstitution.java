package io.deltamark.cli.config.parsing;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${NAME}} and {@code ${NAME:-default}} from the environment. */
public final class VariableSubstitution {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*+)(?::-([^}]*+))?})?");

  private VariableSubstitution() {}

  /**
   * The text with its variables filled in. What they hold is never read as YAML or filled in again.
   */
  static String substitute(RawValue.Text text, Map<String, String> environment) {
    return REFERENCE
        .matcher(text.content())
        .replaceAll(match -> Matcher.quoteReplacement(valueOf(match, text, environment)));
  }

  private static String valueOf(
      MatchResult reference, RawValue text, Map<String, String> environment) {
    if (reference.group().equals("$${")) {
      return "${";
    }
    String name = reference.group(1);
    if (name == null) {
      throw text.refusal(
          "a variable is malformed", "Write ${NAME} or ${NAME:-default}, or $${ for a plain ${");
    }
    String value = environment.get(name);
    String fallback = reference.group(2);
    String filled = fallback != null && (value == null || value.isEmpty()) ? fallback : value;
    if (filled == null) {
      throw text.refusal(
          "the variable " + name + " is not set", "Set it, or write ${" + name + ":-default}");
    }
    return filled;
  }

  /** Escapes a text so that {@link #substitute} gives it back unchanged. */
  public static String escape(String text) {
    return text.replace("${", "$${");
  }
}
