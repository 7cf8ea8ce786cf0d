package io.deltamark.capture.internal.install;

import static java.util.Objects.requireNonNull;

import io.deltamark.capture.Plan;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.capture.internal.source.SourceDatabase;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.registry.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Plans the emergency switch. */
public final class PausePlanner {
  private final SourceDatabase source;
  private final List<Capture> captures;

  public PausePlanner(SourceDatabase source) {
    this.source = source;
    this.captures = source.registry().captures();
  }

  public InstallScript pause(TableSelector tables) {
    InstallScript work = new InstallScript(source.ddl());
    for (Capture capture : chosen(tables)) {
      // A pause that failed half-way is marked paused too, so it is always sent again.
      work.addStatements(
          source.session(), "Pause the capture of " + capture.table(), source.ddl().pause(capture));
      work.addStep(
          capture.table(),
          capture.mode().id(),
          Plan.Action.PAUSE,
          List.of("Pulls of it stop until it is resumed, and then reset it."));
    }
    return work;
  }

  public InstallScript resume(TableSelector tables) {
    InstallScript work = new InstallScript(source.ddl());
    List<Capture> chosen = chosen(tables);
    SortedMap<TableName, CaptureOptions> options = new TreeMap<>();
    chosen.forEach(capture -> options.put(capture.table(), CaptureOptions.asInstalled()));
    Map<TableName, Capture> current = Registry.currentByTable(chosen);
    List<TableToCapture> rekeyed = new ArrayList<>();
    for (TableToCapture subject : source.resolver(options.keySet(), captures).resolve(options)) {
      Capture capture = requireNonNull(current.get(subject.table().name()));
      String comment = "Resume the capture of " + capture.table();
      if (capture.state() != Capture.State.PAUSED) {
        work.addForDisplay(comment, source.ddl().resume(subject));
        work.addStep(
            capture.table(), capture.mode().id(), Plan.Action.NONE, List.of("it is not paused"));
      } else if (capture.name().equals(subject.captureName())) {
        work.addStatements(source.session(), comment, source.ddl().resume(subject));
        work.addStep(
            capture.table(),
            capture.mode().id(),
            Plan.Action.RESUME,
            List.of("The next pull resets it."));
      } else {
        rekeyed.add(subject);
      }
    }
    if (!rekeyed.isEmpty()) {
      new InstallPlanner(source, Grantees.NONE).addInstall(work, rekeyed);
    }
    return work;
  }

  private List<Capture> chosen(TableSelector tables) {
    return source.select(captures.stream().filter(Capture::isCurrent).toList(), tables).stream()
        .filter(capture -> capture.mode().hasTriggers())
        .toList();
  }
}
