package io.deltamark.core.postgresql;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells a built-in type as the server's {@code format_type} does. */
final class PostgresqlTypeNames {
  private static final Pattern PARTS =
      Pattern.compile("([^(\\[]+)(\\([^)]*\\))?([^(\\[]*)((?:\\[])*)");

  /** {@code %s} is where the modifier goes. */
  private static final Map<String, String> ALIASES =
      Map.ofEntries(
          Map.entry("int", "integer"),
          Map.entry("int4", "integer"),
          Map.entry("serial", "integer"),
          Map.entry("int2", "smallint"),
          Map.entry("smallserial", "smallint"),
          Map.entry("int8", "bigint"),
          Map.entry("bigserial", "bigint"),
          Map.entry("bool", "boolean"),
          Map.entry("float4", "real"),
          Map.entry("float8", "double precision"),
          Map.entry("decimal", "numeric%s"),
          Map.entry("varchar", "character varying%s"),
          Map.entry("char", "character%s"),
          Map.entry("varbit", "bit varying%s"),
          Map.entry("time", "time%s without time zone"),
          Map.entry("timetz", "time%s with time zone"),
          Map.entry("timestamp", "timestamp%s without time zone"),
          Map.entry("timestamptz", "timestamp%s with time zone"));

  private PostgresqlTypeNames() {}

  static String normalize(String written) {
    String type =
        written
            .toLowerCase(Locale.ROOT)
            .replaceAll("\\s+", " ")
            .replaceAll(" ?([(,]) ?| (?=[)\\[])", "$1");
    Matcher parts = PARTS.matcher(type);
    if (!parts.matches() || !parts.group(3).isEmpty()) {
      return type;
    }
    String modifier = Objects.requireNonNullElse(parts.group(2), "");
    String spelled =
        ALIASES.getOrDefault(parts.group(1), parts.group(1) + "%s").replace("%s", modifier);
    return spelled
            .replaceFirst("^numeric\\((\\d+)\\)", "numeric($1,0)")
            .replaceFirst("^(character|bit)$", "$1(1)")
        + (parts.group(4).isEmpty() ? "" : "[]");
  }
}
