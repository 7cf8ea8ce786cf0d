package io.deltamark.capture.internal;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.deltamark.capture.Plan;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.CaptureObject;
import io.deltamark.core.internal.Registry;
import io.deltamark.core.internal.TablePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Plans the removal of captures, working from the registry alone. */
public final class Removal {
  private final Source source;
  private final CaptureDdl ddl;
  private final boolean leaveUnused;

  public Removal(Source source, boolean leaveUnused) {
    this.source = source;
    this.ddl = source.ddl();
    this.leaveUnused = leaveUnused;
  }

  public Work uninstall(TableSelector tables) {
    Work work = new Work(ddl);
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
      work.step(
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
      add(work, capture, "Remove the capture of " + capture.table(), List.of());
    }
    if (chosen.size() == captures.size()
        && (source.registry().exists() || new History(source).exists())) {
      work.sendImplied(source.session(), "Remove what the captures shared", ddl.removeHome());
    }
    return work;
  }

  void add(Work work, Capture capture, String comment, List<CaptureObject> successor) {
    work.send(
        source.session(),
        comment,
        ddl.remove(capture, successor, leaveUnused, source.grantees(capture).purgers()));
    work.then(lock -> new History(source).forgetCapture(capture.name()));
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
  void removeUnfinished(List<Subject> attempted) {
    Set<String> names = attempted.stream().map(Subject::name).collect(toSet());
    List<Capture> captures = source.registry().captures();
    Map<TableName, Capture> current = Registry.current(captures);
    Work work = new Work(ddl);
    int remaining = captures.size();
    for (Capture capture : captures) {
      if (capture.state() == Capture.State.INSTALLING && names.contains(capture.name())) {
        Capture serving = current.get(capture.table());
        add(work, capture, "", serving == null ? List.of() : serving.objects());
        remaining--;
      }
    }
    if (remaining == 0) {
      work.send(source.session(), "", ddl.removeHome());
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
