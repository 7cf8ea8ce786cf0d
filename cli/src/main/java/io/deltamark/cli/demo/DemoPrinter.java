package io.deltamark.cli.demo;

import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.report.WordWrap;

/** Prints the demo's headings, paragraphs, typed commands and their output. */
final class DemoPrinter {
  private static final String INDENT = "   ";

  private final CommandHost host;
  private final boolean styled;
  private int chapter;

  DemoPrinter(CommandHost host) {
    this.host = host;
    this.styled = host.showsStyles();
  }

  void chapter(String title) {
    host.print("\n" + styled("1", ++chapter + ". " + title) + "\n");
  }

  void paragraph(String text) {
    host.print("\n");
    WordWrap.wrap(INDENT, text).forEach(line -> host.print(line + "\n"));
  }

  void blankLine() {
    host.print("\n");
  }

  /** What is typed at a prompt. */
  void input(String prompt, String text) {
    host.print(INDENT + styled("2", prompt) + " " + styled("36", text) + "\n");
  }

  /** What comes back. */
  void output(String text) {
    text.lines().forEach(line -> host.print(INDENT + "  " + line + "\n"));
  }

  private String styled(String code, String text) {
    return styled ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
