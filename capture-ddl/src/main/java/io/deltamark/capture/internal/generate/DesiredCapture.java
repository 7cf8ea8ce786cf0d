package io.deltamark.capture.internal.generate;

import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.internal.capture.Capture;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The capture that a changelog should end in.
 *
 * @param grantees as the user wrote them
 * @param installed what the database has now; none when there is no database to ask
 * @param purgers who may purge an installed capture
 * @param damage what is wrong with an installed capture, if anything
 */
public record DesiredCapture(
    InstallContext site,
    List<TableToCapture> subjects,
    Grantees grantees,
    List<Capture> installed,
    Function<Capture, List<String>> purgers,
    Function<TableToCapture, Optional<String>> damage) {
  /** The revision that leads here from what a folder holds. */
  public ChangelogRevision nextRevision(
      ChangelogState ledger, ChangelogFormat format, boolean repair) {
    return new RevisionPlanner(this, ledger, format, repair).revise();
  }
}
