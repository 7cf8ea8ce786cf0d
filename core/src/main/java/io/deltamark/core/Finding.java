package io.deltamark.core;

import io.deltamark.core.text.Printable;

/** Something that a check found, with its fix. */
public record Finding(Severity severity, String object, String problem, String fix) {
  /** How much a finding matters. */
  public enum Severity {
    /** Capture does not work, or will not install, until this is fixed. */
    PROBLEM,
    /** Capture works, with a limit that is worth knowing. */
    WARNING,
    /** A fact, such as the server's version. */
    NOTE
  }

  public static Finding problem(Object object, String problem, String fix) {
    return new Finding(Severity.PROBLEM, object.toString(), problem, fix);
  }

  public static Finding warning(Object object, String problem, String fix) {
    return new Finding(Severity.WARNING, object.toString(), problem, fix);
  }

  public static Finding note(Object object, String fact) {
    return new Finding(Severity.NOTE, object.toString(), fact, "");
  }

  /** The problem that an error reports. */
  public static Finding of(DeltamarkException error) {
    return problem(error.object(), error.problem(), error.nextStep());
  }

  public boolean isProblem() {
    return severity == Severity.PROBLEM;
  }

  @Override
  public String toString() {
    return Printable.escape(object + ": " + problem + (fix.isEmpty() ? "" : ". " + fix));
  }
}
