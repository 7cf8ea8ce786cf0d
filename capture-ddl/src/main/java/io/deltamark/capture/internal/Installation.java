package io.deltamark.capture.internal;

import static java.util.stream.Collectors.toSet;

import io.deltamark.capture.Plan;
import io.deltamark.capture.internal.pipeline.Wanted;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.FailureException;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.OptionResolver;
import io.deltamark.core.internal.Session;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.internal.TableMatcher;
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
public final class Installation {
  private final Source source;
  private final CaptureDdl ddl;
  private final Grantees written;
  private final Grantees grantees;
  private final List<Capture> captures;
  private final Removal removal;

  public Installation(Source source, Grantees grantees) {
    this.source = source;
    this.ddl = source.ddl();
    this.written = grantees;
    this.grantees = grantees.stored(ddl);
    this.captures = source.registry().captures();
    this.removal = new Removal(source, false);
  }

  /** What a changelog for these tables should end in. */
  public Wanted wanted(CaptureRules rules) {
    Drift drift = new Drift(source, captures);
    return new Wanted(
        source.site(),
        subjects(rules),
        written,
        captures,
        capture -> source.grantees(capture).purgers(),
        subject -> drift.damage(subject, ddl.blueprint(subject)));
  }

  public Work plan(CaptureRules rules) {
    Work work = new Work(ddl);
    List<Finding> pulls = serverForPulls();
    Subjects.refuse(pulls);
    work.warn(pulls);
    add(work, subjects(rules));
    return work;
  }

  /** Those who will pull are the readers, or the installing user if none is named. */
  private List<Finding> serverForPulls() {
    return grantees.readers().isEmpty()
        ? ddl.preflight().serverForPulls()
        : grantees.readers().stream()
            .flatMap(reader -> ddl.preflight().serverForPulls(reader).stream())
            .toList();
  }

  /** Adds what these tables need to the work. */
  void add(Work work, List<Subject> subjects) {
    Drift drift = new Drift(source, captures);
    Map<Capture, TableName> renamed = renamed(subjects);
    Map<Subject, Blueprint> blueprints = new LinkedHashMap<>();
    List<Subject> pending = new ArrayList<>();
    Map<Subject, Blueprint> toBuild = new HashMap<>();
    for (Subject subject : subjects) {
      Blueprint blueprint = ddl.blueprint(subject);
      blueprints.put(subject, blueprint);
      Drift.Verdict verdict = drift.of(subject, blueprint, grantees);
      List<String> notes = notes(subject, blueprint, verdict);
      if (verdict.action() != Plan.Action.NONE) {
        refuseIfManaged(subject.table().name(), subject.options(), verdict.reason());
        pending.add(subject);
        // Triggers that are created again, though the same, can lead to a reset.
        if (!verdict.equals(Drift.Verdict.GRANT_ONLY)) {
          toBuild.put(subject, blueprint);
        }
        for (Finding hazard : ddl.hazards(subject)) {
          notes.add(hazard.toString());
          work.askFirst();
        }
      }
      work.step(subject.table().name(), subject.mode().id(), verdict.action(), notes);
    }
    renamed.forEach(
        (old, table) -> refuseIfManaged(old.table(), old.options(), "it is now " + table));
    preflight(work, pending);
    renamed.forEach(
        (old, table) ->
            removal.add(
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
                        removal.add(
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

  private void addChangelog(Work work, List<Subject> pending, Map<Subject, Blueprint> toBuild) {
    List<ChangeSet> changeSets = new ArrayList<>(ddl.home());
    for (Subject subject : pending) {
      Optional.ofNullable(toBuild.get(subject))
          .ifPresent(built -> changeSets.addAll(built.changeSets()));
      Grantees all = allGrantees(subject);
      all.readers().forEach(reader -> changeSets.addAll(ddl.grant(subject, reader)));
      all.purgers().forEach(purger -> changeSets.add(ddl.grantPurge(subject, purger)));
    }
    for (ChangeSet changeSet : changeSets) {
      String condition =
          changeSet.conditionLine().map(query -> "; only if this gives 1: " + query).orElse("");
      work.show(
          changeSet.id() + ": " + changeSet.comment() + condition, List.of(changeSet.change()));
    }
    work.then(lock -> apply(changeSets, pending, lock));
  }

  private void apply(List<ChangeSet> changeSets, List<Subject> pending, InstallLock lock) {
    History history = new History(source);
    try {
      ddl.prepareHistory();
      // Liquibase skips what it has recorded, and what it recorded may have been dropped since.
      history.forget(changeSets.stream().map(ChangeSet::id).toList());
      ddl.patiently(() -> history.update(changeSets, lock));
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

  private List<Subject> subjects(CaptureRules rules) {
    SortedMap<TableName, CaptureOptions> chosen =
        OptionResolver.choose(rules, TableMatcher.ofDatabase(source.session()));
    if (chosen.isEmpty()) {
      throw new RefusedException("tables", "none is chosen", "Name some with --tables");
    }
    return source.subjects(chosen.keySet(), captures).resolve(chosen);
  }

  private void preflight(Work work, List<Subject> pending) {
    if (!pending.isEmpty()) {
      List<Finding> findings = new ArrayList<>(ddl.preflight().server());
      pending.forEach(subject -> findings.addAll(ddl.preflight().table(subject, grantees)));
      Subjects.refuse(findings);
      // The steps' notes hold the hazards.
      pending.forEach(subject -> findings.removeAll(ddl.hazards(subject)));
      work.warn(findings);
      pending.forEach(this::requireValidCondition);
    }
  }

  private void requireValidCondition(Subject subject) {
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

  private static List<String> notes(Subject subject, Blueprint blueprint, Drift.Verdict verdict) {
    List<String> notes = new ArrayList<>();
    if (!verdict.reason().isEmpty()) {
      notes.add(verdict.reason());
    }
    if (verdict.action() == Plan.Action.INSTALL || verdict.action() == Plan.Action.CHANGE) {
      notes.addAll(blueprint.allNotes(subject));
    }
    return notes;
  }

  private Grantees allGrantees(Subject subject) {
    return ofTable(subject)
        .filter(Capture::isCurrent)
        .map(source::grantees)
        .reduce(Grantees.NONE.plus(grantees), Grantees::plus);
  }

  private List<Capture> predecessors(Subject subject) {
    return ofTable(subject).filter(capture -> !capture.name().equals(subject.name())).toList();
  }

  private Stream<Capture> ofTable(Subject subject) {
    return captures.stream().filter(capture -> capture.table().equals(subject.table().name()));
  }

  /** The captures whose table was renamed to or from one of the subjects, with its new name. */
  private Map<Capture, TableName> renamed(List<Subject> subjects) {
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
