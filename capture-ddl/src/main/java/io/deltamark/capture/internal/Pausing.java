package io.deltamark.capture.internal;

import static java.util.Objects.requireNonNull;

import io.deltamark.capture.Plan;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Plans the emergency switch. */
public final class Pausing {
  private final Source source;
  private final List<Capture> captures;

  public Pausing(Source source) {
    this.source = source;
    this.captures = source.registry().captures();
  }

  public Work pause(TableSelector tables) {
    Work work = new Work(source.ddl());
    for (Capture capture : chosen(tables)) {
      // A pause that failed half-way is marked paused too, so it is always sent again.
      work.send(
          source.session(), "Pause the capture of " + capture.table(), source.ddl().pause(capture));
      work.step(
          capture.table(),
          capture.mode().id(),
          Plan.Action.PAUSE,
          List.of("Pulls of it stop until it is resumed, and then reset it."));
    }
    return work;
  }

  public Work resume(TableSelector tables) {
    Work work = new Work(source.ddl());
    List<Capture> chosen = chosen(tables);
    SortedMap<TableName, CaptureOptions> options = new TreeMap<>();
    chosen.forEach(capture -> options.put(capture.table(), CaptureOptions.asInstalled()));
    Map<TableName, Capture> current = Registry.current(chosen);
    List<Subject> rekeyed = new ArrayList<>();
    for (Subject subject : source.subjects(options.keySet(), captures).resolve(options)) {
      Capture capture = requireNonNull(current.get(subject.table().name()));
      String comment = "Resume the capture of " + capture.table();
      if (capture.state() != Capture.State.PAUSED) {
        work.show(comment, source.ddl().resume(subject));
        work.step(
            capture.table(), capture.mode().id(), Plan.Action.NONE, List.of("it is not paused"));
      } else if (capture.name().equals(subject.name())) {
        work.send(source.session(), comment, source.ddl().resume(subject));
        work.step(
            capture.table(),
            capture.mode().id(),
            Plan.Action.RESUME,
            List.of("The next pull resets it."));
      } else {
        rekeyed.add(subject);
      }
    }
    if (!rekeyed.isEmpty()) {
      new Installation(source, Grantees.NONE).add(work, rekeyed);
    }
    return work;
  }

  private List<Capture> chosen(TableSelector tables) {
    return source.select(captures.stream().filter(Capture::isCurrent).toList(), tables).stream()
        .filter(capture -> capture.mode().hasTriggers())
        .toList();
  }
}
