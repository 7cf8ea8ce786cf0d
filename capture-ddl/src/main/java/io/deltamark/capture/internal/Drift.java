package io.deltamark.capture.internal;

import io.deltamark.capture.Plan;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Registry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares what is installed with what would be generated. */
final class Drift {

  private final CaptureDdl ddl;
  private final Map<TableName, Capture> current;
  private final Map<String, String> damage;

  /**
   * What a table needs, and why.
   *
   * @param broken whether something installed is damaged, and not merely out of date
   */
  record Verdict(Plan.Action action, String reason, boolean broken) {
    Verdict(Plan.Action action, String reason) {
      this(action, reason, false);
    }

    static final Verdict GRANT_ONLY = new Verdict(Plan.Action.CHANGE, "a reader has no grant yet");

    static Verdict brokenBy(String damage) {
      return new Verdict(Plan.Action.REPAIR, damage, true);
    }
  }

  Drift(Source source, List<Capture> captures) {
    this.ddl = source.ddl();
    this.current = Registry.current(captures);
    this.damage =
        source
            .session()
            .dictionary()
            .damage(captures.stream().filter(c -> c.state() == Capture.State.ACTIVE).toList());
  }

  /** What is broken, if the table has this very capture and not an earlier or later one. */
  Optional<String> damage(Subject subject, Blueprint blueprint) {
    Verdict verdict = of(subject, blueprint, Grantees.NONE);
    return verdict.broken() ? Optional.of(verdict.reason()) : Optional.empty();
  }

  Verdict of(Subject subject, Blueprint blueprint, Grantees grantees) {
    Capture capture = current.get(subject.table().name());
    if (capture == null) {
      return new Verdict(Plan.Action.INSTALL, "");
    }
    if (!capture.name().equals(subject.name())) {
      String change =
          capture.mode().id() == subject.mode().id()
              ? "its key or time column changed"
              : "it is in " + capture.mode().id() + " mode, not " + subject.mode().id();
      return new Verdict(Plan.Action.CHANGE, change);
    }
    if (capture.state() == Capture.State.PAUSED) {
      return new Verdict(Plan.Action.NONE, "it is paused, and stays so until `deltamark resume`");
    }
    String broken = damage.get(capture.name());
    if (broken != null) {
      return Verdict.brokenBy(broken);
    }
    if (!capture.options().equals(subject.options())) {
      return new Verdict(Plan.Action.CHANGE, "its options differ from the installed ones");
    }
    if (!capture.definitionHash().equals(blueprint.definitionHash())) {
      return new Verdict(Plan.Action.REPAIR, "its triggers differ from those that it needs now");
    }
    Optional<String> structure = ddl.structuralDrift(subject);
    if (structure.isPresent()) {
      return Verdict.brokenBy(structure.get());
    }
    return grantees.readers().isEmpty()
            || (ddl.grantees(capture).includes(grantees) && !ddl.lostGrant(capture, grantees))
        ? new Verdict(Plan.Action.NONE, "")
        : Verdict.GRANT_ONLY;
  }
}
