package io.deltamark.capture.internal.install;

import static java.util.stream.Collectors.joining;

import io.deltamark.capture.Plan;
import io.deltamark.capture.internal.ddl.CaptureDdl;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallLock;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.text.Printable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A plan's steps with the statements that carry them out. */
public final class InstallScript {
  private final List<Plan.Step> steps = new ArrayList<>();
  private final List<Section> script = new ArrayList<>();
  private final Set<Finding> warnings = new LinkedHashSet<>();
  private final List<Consumer<InstallLock>> actions = new ArrayList<>();

  private final CaptureDdl ddl;
  private boolean needsConfirmation;

  /**
   * A part of the script.
   *
   * @param implied whether it follows from the steps, so that agreeing to those covers it
   */
  private record Section(String comment, List<Ddl> statements, boolean implied) {
    String text() {
      return "-- "
          + Printable.escape(comment)
          + "\n"
          + statements.stream().map(Ddl::script).collect(joining());
    }
  }

  InstallScript(CaptureDdl ddl) {
    this.ddl = ddl;
  }

  void addStep(TableName table, CaptureMode mode, Plan.Action action, List<String> notes) {
    steps.add(new Plan.Step(table, mode, action, List.copyOf(notes)));
  }

  /** Adds statements to the script alone. */
  void addForDisplay(String comment, List<Ddl> statements) {
    if (!statements.isEmpty()) {
      script.add(new Section(comment, statements, false));
    }
  }

  void addStatements(Session session, String comment, List<Ddl> statements) {
    addForDisplay(comment, statements);
    execute(session, statements);
  }

  /** Like {@link #addStatements}, for statements that whichever plan comes last has to run. */
  void addImpliedStatements(Session session, String comment, List<Ddl> statements) {
    script.add(new Section(comment, statements, true));
    execute(session, statements);
  }

  private void execute(Session session, List<Ddl> statements) {
    addAction(
        lock ->
            statements.forEach(statement -> ddl.retryOnLockTimeout(() -> statement.run(session))));
  }

  void addWarnings(List<Finding> findings) {
    findings.stream()
        .filter(finding -> finding.severity() != Finding.Severity.NOTE)
        .forEach(warnings::add);
  }

  void requireConfirmation() {
    needsConfirmation = true;
  }

  public List<Finding> warnings() {
    return List.copyOf(warnings);
  }

  public boolean needsConfirmation() {
    return needsConfirmation;
  }

  /**
   * Refuses if this does anything that the shown work does not. Another installer may have done a
   * part.
   */
  public void requireWithin(InstallScript shown) {
    Set<Plan.Step> shownSteps = Set.copyOf(shown.steps);
    Set<Section> shownScript = Set.copyOf(shown.script);
    Stream.concat(
            steps.stream()
                .filter(step -> step.action() != Plan.Action.NONE && !shownSteps.contains(step))
                .map(step -> step.table().toString()),
            script.stream()
                .filter(section -> !section.implied() && !shownScript.contains(section))
                .map(Section::comment))
        .findFirst()
        .ifPresent(
            difference -> {
              throw new RefusedException(
                  "plan",
                  "the database has changed since it was made, and it would now differ in: "
                      + difference,
                  "Nothing was changed; run it again to see the new plan");
            });
  }

  void addAction(Consumer<InstallLock> action) {
    actions.add(action);
  }

  public List<Plan.Step> steps() {
    return List.copyOf(steps);
  }

  public String sql() {
    return script.stream().map(Section::text).collect(joining("\n"));
  }

  public boolean isEmpty() {
    return actions.isEmpty();
  }

  /** Runs it, while the session that planned it is still open. */
  public void run(InstallLock lock) {
    actions.forEach(action -> action.accept(lock));
  }
}
