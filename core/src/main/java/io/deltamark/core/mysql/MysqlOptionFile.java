package io.deltamark.core.mysql;

import io.deltamark.core.files.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the {@code [client]} group of a file like {@code ~/.my.cnf}, as the driver does not. */
final class MysqlOptionFile {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern GROUP = Pattern.compile("\\[\\s*(.*?)\\s*].*");
  private static final Pattern OPTION =
      Pattern.compile(
          "(?:loose[-_])?([\\w-]+)\\s*(?:=\\s*(?:\"((?:\\\\.|[^\"])*)\"|'((?:\\\\.|[^'])*)'|([^#]*?)))?\\s*(?:#.*)?");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([btnrs\\\\\"'])");

  private MysqlOptionFile() {}

  /** The options by their names with dashes; one with no value is {@code true}. */
  static Map<String, String> readClientGroup(Path file) {
    Map<String, String> options = new LinkedHashMap<>();
    boolean inClient = false;
    String text = Files.isRegularFile(file) ? TextFile.read(file, MOST_BYTES) : "";
    for (String line : text.lines().map(String::strip).toList()) {
      Matcher group = GROUP.matcher(line);
      Matcher option = OPTION.matcher(line);
      if (group.matches()) {
        inClient = group.group(1).matches("(?i)client|client-server|client-mariadb");
      } else if (inClient && option.matches()) {
        String value =
            Stream.of(option.group(2), option.group(3), option.group(4))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("true");
        options.put(
            option.group(1).replace('_', '-'),
            ESCAPE.matcher(value).replaceAll(MysqlOptionFile::unescaped));
      }
    }
    return options;
  }

  private static String unescaped(MatchResult escape) {
    String letter = escape.group(1);
    return Matcher.quoteReplacement(
        Map.of("b", "\b", "t", "\t", "n", "\n", "r", "\r", "s", " ").getOrDefault(letter, letter));
  }
}
