package io.deltamark.core.internal;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a table list: {@code table}, {@code schema.table}, or a glob of either. */
public record TablePattern(@Nullable Part schema, Part name) {
  /** A schema or table name. Unless it is quoted, it folds and may hold {@code *} and {@code ?}. */
  public record Part(String text, boolean quoted) {
    public boolean isGlob() {
      return !quoted && (text.contains("*") || text.contains("?"));
    }

    /** The name as the dictionary stores it. */
    public String storedName(Dialect dialect) {
      return quoted ? text : dialect.foldCase(text);
    }

    boolean matches(String name, Dialect dialect) {
      return isGlob() ? globMatches(storedName(dialect), name) : storedName(dialect).equals(name);
    }

    @Override
    public String toString() {
      return quoted ? quote(text) : text;
    }
  }

  public static TablePattern exactly(TableName table) {
    return new TablePattern(new Part(table.schema(), true), new Part(table.name(), true));
  }

  /** The shortest spelling of a table that a table list reads back as that table. */
  public static String format(TableName table, Dialect dialect) {
    return new TablePattern(shortest(table.schema(), dialect), shortest(table.name(), dialect))
        .toString();
  }

  /** As {@link #format}, but without the schema if that is also the neighbour's. */
  public static String formatRelativeTo(TableName table, TableName neighbour, Dialect dialect) {
    return table.schema().equals(neighbour.schema())
        ? shortest(table.name(), dialect).toString()
        : format(table, dialect);
  }

  /** The shortest spelling of a schema or role that {@link #parseIdentifier} reads back. */
  public static String formatIdentifier(String name, Dialect dialect) {
    return shortest(name, dialect).toString();
  }

  private static Part shortest(String name, Dialect dialect) {
    return new Part(name, !name.matches("\\w+") || !dialect.foldCase(name).equals(name));
  }

  public static List<TablePattern> parseList(String list) {
    return new TableListParser(list).parse();
  }

  /** Parses the name of one table. */
  public static TablePattern parseName(String text) {
    List<TablePattern> patterns = parseList(text);
    if (patterns.size() != 1 || patterns.get(0).isGlob()) {
      throw new RefusedException(
          text, "this is not a single name", "Give one name, with no comma or glob");
    }
    return patterns.get(0);
  }

  /** Parses the name of a schema or role into its stored form. */
  public static String parseIdentifier(String text, Dialect dialect) {
    TablePattern pattern = parseName(text);
    if (pattern.schema != null) {
      throw new RefusedException(text, "this name has a dot", "Put it in double quotes");
    }
    return pattern.name.storedName(dialect);
  }

  public boolean isGlob() {
    return name.isGlob() || (schema != null && schema.isGlob());
  }

  /** Whether the table matches, where a pattern with no schema stands for the search path. */
  public boolean matches(TableName table, Dialect dialect, List<String> searchPath) {
    return name.matches(table.name(), dialect)
        && (schema == null
            ? searchPath.contains(table.schema())
            : schema.matches(table.schema(), dialect));
  }

  // Matched by hand, since a regular expression can take exponential time on "*a*a*a*".
  private static boolean globMatches(String pattern, String name) {
    int[] glob = pattern.codePoints().toArray();
    int[] text = name.codePoints().toArray();
    int g = 0;
    int t = 0;
    int star = -1;
    int resume = 0;
    while (t < text.length) {
      if (g < glob.length && glob[g] == '*') {
        star = g++;
        resume = t;
      } else if (g < glob.length && (glob[g] == '?' || glob[g] == text[t])) {
        g++;
        t++;
      } else if (star >= 0) {
        g = star + 1;
        t = ++resume;
      } else {
        return false;
      }
    }
    return Arrays.stream(glob, g, glob.length).allMatch(c -> c == '*');
  }

  @Override
  public String toString() {
    return schema == null ? name.toString() : schema + "." + name;
  }

  /** A name in the standard's double quotes, as a person or PostgreSQL's catalog writes it. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
