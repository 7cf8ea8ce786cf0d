package io.deltamark.core.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@code .sql} resource with {@code {{name}}} placeholders. Lines that start with {@code ---} are
 * notes for maintainers and are dropped. An unfilled placeholder fails.
 */
public final class SqlTemplate {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");
  private static final Map<String, String> TEXTS = new ConcurrentHashMap<>();

  private final String file;
  private final String text;
  private final Map<String, Sql> values = new HashMap<>();

  private SqlTemplate(String file, String text) {
    this.file = file;
    this.text = text;
  }

  /** The template {@code name.sql} in the package of {@code owner}. */
  public static SqlTemplate load(Class<?> owner, String name) {
    String file = "/" + owner.getPackageName().replace('.', '/') + "/" + name + ".sql";
    return new SqlTemplate(file, TEXTS.computeIfAbsent(file, f -> read(owner, f)));
  }

  private static String read(Class<?> owner, String file) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(file), file)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.stripLeading().startsWith("---"))
          .collect(joining("\n"))
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public SqlTemplate with(String name, Sql value) {
    values.put(name, value);
    return this;
  }

  public SqlTemplate with(Map<String, Sql> more) {
    values.putAll(more);
    return this;
  }

  /**
   * Fills the placeholders. A value that starts a line is indented like its placeholder, and an
   * empty one removes that line. Indenting would corrupt a raw line break in a name or literal, so
   * dialects never write one.
   */
  public Sql render() {
    List<Sql> parts = new ArrayList<>();
    Matcher placeholder = PLACEHOLDER.matcher(text);
    int end = 0;
    while (placeholder.find()) {
      Sql value = values.get(placeholder.group(1));
      if (value == null) {
        throw new IllegalStateException(file + " has no value for " + placeholder.group());
      }
      int lineStart = text.lastIndexOf('\n', placeholder.start()) + 1;
      String lead = text.substring(lineStart, placeholder.start());
      if (lead.isBlank() && value.isEmpty() && text.startsWith("\n", placeholder.end())) {
        parts.add(Sql.of(text.substring(end, lineStart)));
        end = placeholder.end() + 1;
        continue;
      }
      parts.add(Sql.of(text.substring(end, placeholder.start())));
      parts.add(lead.isBlank() ? indent(value, lead) : value);
      end = placeholder.end();
    }
    parts.add(Sql.of(text.substring(end)));
    return Sql.join("", parts);
  }

  private static Sql indent(Sql value, String lead) {
    return new Sql(value.text().replaceAll("\n(?!\n)", "\n" + lead), value.parameters());
  }
}
