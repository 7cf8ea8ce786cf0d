package io.deltamark.core.internal.catalog;

import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** What the databases' checks of installed triggers share. */
public final class TriggerHealthCheck {
  public static final String TABLE_GONE = "the table is gone, or has another name";

  private TriggerHealthCheck() {}

  /** The problem of each capture that has one, by the capture's name. */
  public static Map<String, String> problems(
      List<Capture> captures, Function<Capture, Optional<String>> check) {
    Map<String, String> problems = new HashMap<>();
    captures.forEach(c -> check.apply(c).ifPresent(problem -> problems.put(c.name(), problem)));
    return problems;
  }

  /** Reports the first of a capture's objects that the predicate finds missing. */
  public static Optional<String> firstMissing(
      List<CaptureObject> objects, Predicate<CaptureObject> isMissing) {
    return objects.stream().filter(isMissing).findFirst().map(object -> object + " is missing");
  }
}
