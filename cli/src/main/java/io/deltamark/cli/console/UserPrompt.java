package io.deltamark.cli.console;

/** Asks the person at a terminal. */
public interface UserPrompt {
  /** The line that they type; empty at the end of input. */
  String ask(String question);

  /** Like {@link #ask}, without showing what they type. */
  String askSecret(String question);
}
