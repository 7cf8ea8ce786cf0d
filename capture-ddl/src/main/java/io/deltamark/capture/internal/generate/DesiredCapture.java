package io.deltamark.capture.internal.generate;

import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.internal.check.DriftDetector;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.capture.internal.source.SourceDatabase;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.internal.capture.Capture;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The capture that should be installed once a changelog has been applied.
 *
 * @param grantees as the user wrote them
 * @param installed what the database has now; none when there is no database to ask
 * @param purgers who may purge an installed capture
 * @param damage what is wrong with an installed capture, if anything
 */
public record DesiredCapture(
    InstallContext context,
    List<TableToCapture> tablesToCapture,
    Grantees grantees,
    List<Capture> installed,
    Function<Capture, List<String>> purgers,
    Function<TableToCapture, Optional<String>> damage) {
  /** What these rules ask for in a live database. */
  public static DesiredCapture read(SourceDatabase source, CaptureRules rules, Grantees grantees) {
    List<Capture> captures = source.registry().captures();
    DriftDetector detector = new DriftDetector(source, captures);
    return new DesiredCapture(
        source.context(),
        source.resolve(rules, captures),
        grantees,
        captures,
        capture -> source.grantees(capture).purgers(),
        toCapture -> detector.damage(toCapture, source.ddl().define(toCapture)));
  }

  /** The revision that takes a folder's state to this one. */
  public ChangelogRevision nextRevision(
      ChangelogState state, ChangelogFormat format, boolean repair) {
    return new RevisionPlanner(this, state, format, repair).revise();
  }
}
