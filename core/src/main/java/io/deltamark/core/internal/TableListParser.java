package io.deltamark.core.internal;

import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.TablePattern.Part;
import java.util.ArrayList;
import java.util.List;

/** Reads a comma list of names, which may be in double quotes or backticks. */
final class TableListParser {
  private final String text;
  private int at;

  TableListParser(String text) {
    this.text = text;
  }

  List<TablePattern> parse() {
    List<TablePattern> patterns = new ArrayList<>();
    do {
      skipSpace();
      if (at == text.length() && !patterns.isEmpty()) {
        break;
      }
      Part first = readPart();
      patterns.add(
          accept('.') ? new TablePattern(first, readPart()) : new TablePattern(null, first));
    } while (accept(','));
    if (at < text.length()) {
      throw malformed("'" + Character.toString(text.codePointAt(at)) + "' is unexpected");
    }
    return patterns;
  }

  private Part readPart() {
    skipSpace();
    boolean quoted = at < text.length() && "\"`".indexOf(text.charAt(at)) >= 0;
    String name = quoted ? readQuoted(text.charAt(at++)) : readUnquoted();
    if (name.isEmpty()) {
      throw malformed("a name is missing");
    }
    return new Part(name, quoted);
  }

  private String readUnquoted() {
    int start = at;
    while (at < text.length()
        && ".,\"`".indexOf(text.charAt(at)) < 0
        && !Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return text.substring(start, at);
  }

  private String readQuoted(char quote) {
    StringBuilder name = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == quote) {
        if (at == text.length() || text.charAt(at) != quote) {
          return name.toString();
        }
        at++;
      }
      name.append(c);
    }
    throw malformed("a quote is not closed");
  }

  private boolean accept(char expected) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private RefusedException malformed(String problem) {
    return new RefusedException(
        "'" + text + "'",
        problem + " at character " + (at + 1),
        "Write table, schema.table or schema.*, with commas between and odd names in double quotes");
  }
}
