package io.deltamark.capture.internal.install;

import static java.util.stream.Collectors.toSet;

import io.deltamark.capture.Plan;
import io.deltamark.capture.internal.check.DriftDetector;
import io.deltamark.capture.internal.ddl.CaptureDdl;
import io.deltamark.capture.internal.ddl.CaptureDefinition;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallLock;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.capture.internal.generate.DesiredCapture;
import io.deltamark.capture.internal.source.CaptureResolver;
import io.deltamark.capture.internal.source.SourceDatabase;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.FailureException;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.selection.CaptureOptionResolver;
import io.deltamark.core.internal.selection.TableMatcher;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Plans an install: new captures, repairs, and changes of mode, key or options. */
public final class InstallPlanner {
  private final SourceDatabase source;
  private final CaptureDdl ddl;
  private final Grantees written;
  private final Grantees grantees;
  private final List<Capture> captures;
  private final UninstallPlanner removal;

  public InstallPlanner(SourceDatabase source, Grantees grantees) {
    this.source = source;
    this.ddl = source.ddl();
    this.written = grantees;
    this.grantees = grantees.withStoredNames(ddl);
    this.captures = source.registry().captures();
    this.removal = new UninstallPlanner(source, false);
  }

  /** What a changelog for these tables should end in. */
  public DesiredCapture desiredCapture(CaptureRules rules) {
    DriftDetector drift = new DriftDetector(source, captures);
    return new DesiredCapture(
        source.context(),
        subjects(rules),
        written,
        captures,
        capture -> source.grantees(capture).purgers(),
        subject -> drift.damage(subject, ddl.define(subject)));
  }

  public InstallScript plan(CaptureRules rules) {
    InstallScript work = new InstallScript(ddl);
    List<Finding> pulls = serverForPulls();
    CaptureResolver.refuseIfAnyProblem(pulls);
    work.addWarnings(pulls);
    addInstall(work, subjects(rules));
    return work;
  }

  /** Those who will pull are the readers, or the installing user if none is named. */
  private List<Finding> serverForPulls() {
    return grantees.readers().isEmpty()
        ? ddl.preflight().checkServerForPulls()
        : grantees.readers().stream()
            .flatMap(reader -> ddl.preflight().checkServerForPulls(reader).stream())
            .toList();
  }

  /** Adds what these tables need to the work. */
  void addInstall(InstallScript work, List<TableToCapture> subjects) {
    DriftDetector drift = new DriftDetector(source, captures);
    Map<Capture, TableName> renamed = renamed(subjects);
    Map<TableToCapture, CaptureDefinition> blueprints = new LinkedHashMap<>();
    List<TableToCapture> pending = new ArrayList<>();
    Map<TableToCapture, CaptureDefinition> toBuild = new HashMap<>();
    for (TableToCapture subject : subjects) {
      CaptureDefinition blueprint = ddl.define(subject);
      blueprints.put(subject, blueprint);
      DriftDetector.Drift verdict = drift.detect(subject, blueprint, grantees);
      List<String> notes = notes(subject, blueprint, verdict);
      if (verdict.action() != Plan.Action.NONE) {
        refuseIfManaged(subject.table().name(), subject.options(), verdict.reason());
        pending.add(subject);
        // Triggers that are created again, though the same, can lead to a reset.
        if (!verdict.equals(DriftDetector.Drift.GRANT_ONLY)) {
          toBuild.put(subject, blueprint);
        }
        for (Finding hazard : ddl.externalHazards(subject)) {
          notes.add(hazard.toString());
          work.requireConfirmation();
        }
      }
      work.addStep(subject.table().name(), subject.mode().id(), verdict.action(), notes);
    }
    renamed.forEach(
        (old, table) -> refuseIfManaged(old.table(), old.options(), "it is now " + table));
    preflight(work, pending);
    renamed.forEach(
        (old, table) ->
            removal.addRemoval(
                work,
                old,
                "Remove what " + table + " kept from its time as " + old.table(),
                List.of()));
    if (!pending.isEmpty()) {
      addChangelog(work, pending, toBuild);
    }
    // The old triggers go only after the new ones are on, so no write is ever uncaptured.
    blueprints.forEach(
        (subject, blueprint) ->
            predecessors(subject).stream()
                .filter(old -> !renamed.containsKey(old))
                .forEach(
                    old ->
                        removal.addRemoval(
                            work,
                            old,
                            "Remove the former capture of " + old.table(),
                            blueprint.objects())));
  }

  private static void refuseIfManaged(TableName table, CaptureOptions options, String reason) {
    if (options.pipelineSchema().isPresent()) {
      throw new RefusedException(
          table,
          "a team's pipeline manages its capture, and " + reason,
          "Run `deltamark generate` into that pipeline's folder, and apply what it appends");
    }
  }

  private void addChangelog(
      InstallScript work,
      List<TableToCapture> pending,
      Map<TableToCapture, CaptureDefinition> toBuild) {
    List<ChangeSet> changeSets = new ArrayList<>(ddl.sharedChangeSets());
    for (TableToCapture subject : pending) {
      Optional.ofNullable(toBuild.get(subject))
          .ifPresent(built -> changeSets.addAll(built.changeSets()));
      Grantees all = allGrantees(subject);
      all.readers().forEach(reader -> changeSets.addAll(ddl.grantPull(subject, reader)));
      all.purgers().forEach(purger -> changeSets.add(ddl.grantPurge(subject, purger)));
    }
    for (ChangeSet changeSet : changeSets) {
      String condition =
          changeSet.conditionLine().map(query -> "; only if this gives 1: " + query).orElse("");
      work.addForDisplay(
          changeSet.id() + ": " + changeSet.comment() + condition, List.of(changeSet.change()));
    }
    work.addAction(lock -> apply(changeSets, pending, lock));
  }

  private void apply(List<ChangeSet> changeSets, List<TableToCapture> pending, InstallLock lock) {
    LiquibaseHistory history = new LiquibaseHistory(source);
    try {
      ddl.prepareHistory();
      // Liquibase skips what it has recorded, and what it recorded may have been dropped since.
      history.forget(changeSets.stream().map(ChangeSet::id).toList());
      ddl.retryOnLockTimeout(() -> history.update(changeSets, lock));
      ddl.finishHistory();
    } catch (FailureException e) {
      try {
        removal.removeUnfinished(pending);
      } catch (FailureException cleanUp) {
        e.addSuppressed(cleanUp);
      }
      throw e;
    }
  }

  private List<TableToCapture> subjects(CaptureRules rules) {
    SortedMap<TableName, CaptureOptions> chosen =
        CaptureOptionResolver.optionsByTable(rules, TableMatcher.ofDatabase(source.session()));
    if (chosen.isEmpty()) {
      throw new RefusedException("tables", "none is chosen", "Name some with --tables");
    }
    return source.resolver(chosen.keySet(), captures).resolve(chosen);
  }

  private void preflight(InstallScript work, List<TableToCapture> pending) {
    if (!pending.isEmpty()) {
      List<Finding> findings = new ArrayList<>(ddl.preflight().checkServer());
      pending.forEach(subject -> findings.addAll(ddl.preflight().checkTable(subject, grantees)));
      CaptureResolver.refuseIfAnyProblem(findings);
      // The steps' notes hold the hazards.
      pending.forEach(subject -> findings.removeAll(ddl.externalHazards(subject)));
      work.addWarnings(findings);
      pending.forEach(this::requireValidCondition);
    }
  }

  private void requireValidCondition(TableToCapture subject) {
    Session session = source.session();
    TableName table = subject.table().name();
    try {
      subject
          .options()
          .deletedWhen()
          .ifPresent(
              condition ->
                  session.execute(
                      Sql.of(
                          "SELECT 1 FROM %s t WHERE 1 = 0 AND (%s\n)",
                          session.dialect().table(table), Sql.of(condition))));
    } catch (FailureException e) {
      throw e.isRetryable()
          ? e
          : new RefusedException(
              table,
              "--deleted-when does not work on it: " + e.problem(),
              "Give an SQL condition on its columns",
              e);
    }
  }

  private static List<String> notes(
      TableToCapture subject, CaptureDefinition blueprint, DriftDetector.Drift verdict) {
    List<String> notes = new ArrayList<>();
    if (!verdict.reason().isEmpty()) {
      notes.add(verdict.reason());
    }
    if (verdict.action() == Plan.Action.INSTALL || verdict.action() == Plan.Action.CHANGE) {
      notes.addAll(blueprint.allNotes(subject));
    }
    return notes;
  }

  private Grantees allGrantees(TableToCapture subject) {
    return ofTable(subject)
        .filter(Capture::isCurrent)
        .map(source::grantees)
        .reduce(Grantees.NONE.plus(grantees), Grantees::plus);
  }

  private List<Capture> predecessors(TableToCapture subject) {
    return ofTable(subject)
        .filter(capture -> !capture.name().equals(subject.captureName()))
        .toList();
  }

  private Stream<Capture> ofTable(TableToCapture subject) {
    return captures.stream().filter(capture -> capture.table().equals(subject.table().name()));
  }

  /** The captures whose table was renamed to or from one of the subjects, with its new name. */
  private Map<Capture, TableName> renamed(List<TableToCapture> subjects) {
    Set<TableName> tables = subjects.stream().map(s -> s.table().name()).collect(toSet());
    Map<Capture, TableName> renamed = new LinkedHashMap<>();
    for (Capture capture : captures) {
      ddl.renamedTo(capture)
          .filter(now -> tables.contains(now) || tables.contains(capture.table()))
          .ifPresent(now -> renamed.put(capture, now));
    }
    return renamed;
  }
}
