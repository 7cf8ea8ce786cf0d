package io.deltamark.core.text;

/** Escapes text for HTML and SVG. */
public final class HtmlText {
  private HtmlText() {}

  public static String escape(String text) {
    return Printable.escape(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  /** An element whose content is the escaped text. */
  public static String element(String name, String text) {
    return "<" + name + ">" + escape(text) + "</" + name + ">";
  }
}
