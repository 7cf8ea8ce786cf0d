package io.deltamark.capture.internal.install;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.deltamark.capture.Plan;
import io.deltamark.capture.internal.ddl.CaptureDdl;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallLock;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.capture.internal.source.SourceDatabase;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.registry.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Plans the removal of captures, working from the registry alone. */
public final class UninstallPlanner {
  private final SourceDatabase source;
  private final CaptureDdl ddl;
  private final boolean leaveUnused;

  public UninstallPlanner(SourceDatabase source, boolean leaveUnused) {
    this.source = source;
    this.ddl = source.ddl();
    this.leaveUnused = leaveUnused;
  }

  public InstallScript uninstall(TableSelector tables) {
    InstallScript work = new InstallScript(ddl);
    List<Capture> captures = source.registry().captures();
    boolean nothingToChooseFrom =
        captures.isEmpty() && tables.included().stream().allMatch(TablePattern::isGlob);
    List<Capture> chosen = nothingToChooseFrom ? List.of() : source.select(captures, tables);
    refuseOrphans(captures, chosen);
    for (Capture capture : chosen) {
      List<String> notes =
          capture.objects().isEmpty()
              ? List.of()
              : List.of(
                  "Drops "
                      + capture.objects().stream()
                          .map(CaptureObject::toString)
                          .collect(joining(", "))
                      + ".");
      work.addStep(
          capture.table(),
          capture.mode().id(),
          Plan.Action.UNINSTALL,
          Stream.concat(
                  notes.stream(),
                  capture
                      .options()
                      .pipelineSchema()
                      .map(
                          schema ->
                              "A team's pipeline installed it, and its history will still say so.")
                      .stream())
              .toList());
      addRemoval(work, capture, "Remove the capture of " + capture.table(), List.of());
    }
    if (chosen.size() == captures.size()
        && (source.registry().exists() || new LiquibaseHistory(source).exists())) {
      work.addImpliedStatements(
          source.session(), "Remove what the captures shared", ddl.removeSharedObjects());
    }
    return work;
  }

  void addRemoval(
      InstallScript work, Capture capture, String comment, List<CaptureObject> successor) {
    work.addStatements(
        source.session(),
        comment,
        ddl.remove(capture, successor, leaveUnused, source.grantees(capture).purgers()));
    work.addAction(lock -> new LiquibaseHistory(source).forgetCapture(capture.name()));
  }

  /** The removal of one capture, for a changelog. */
  public static List<ChangeSet> asChangeSets(
      CaptureDdl ddl, Capture capture, List<CaptureObject> successor, List<String> purgers) {
    List<ChangeSet> changeSets = new ArrayList<>();
    for (Ddl statement : ddl.remove(capture, successor, false, purgers)) {
      String id = capture.name() + "-v1-remove-" + (changeSets.size() + 1);
      changeSets.add(
          ChangeSet.of(id, "Remove the former capture of " + capture.table(), statement, null));
    }
    return changeSets;
  }

  /** After a failed install, takes back the tables that it had not finished. */
  void removeUnfinished(List<TableToCapture> attempted) {
    Set<String> names = attempted.stream().map(TableToCapture::captureName).collect(toSet());
    List<Capture> captures = source.registry().captures();
    Map<TableName, Capture> current = Registry.currentByTable(captures);
    InstallScript work = new InstallScript(ddl);
    int remaining = captures.size();
    for (Capture capture : captures) {
      if (capture.state() == Capture.State.INSTALLING && names.contains(capture.name())) {
        Capture serving = current.get(capture.table());
        addRemoval(work, capture, "", serving == null ? List.of() : serving.objects());
        remaining--;
      }
    }
    if (remaining == 0) {
      work.addStatements(source.session(), "", ddl.removeSharedObjects());
    }
    work.run(InstallLock.unavailable());
  }

  private void refuseOrphans(List<Capture> captures, List<Capture> chosen) {
    Set<TableName> leaving = chosen.stream().map(Capture::table).collect(toSet());
    for (Capture child : captures) {
      if (child.isCurrent()
          && child.mode().readsThroughParent()
          && !leaving.contains(child.table())) {
        TableName parent = child.parent(source.session().dialect());
        if (leaving.contains(parent)) {
          throw new RefusedException(
              parent,
              child.table() + " is captured through it",
              "Uninstall both, or give the child a mode of its own first");
        }
      }
    }
  }
}
