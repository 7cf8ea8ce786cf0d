package io.deltamark.capture.internal.pipeline;

import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.internal.Grantees;
import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.internal.Capture;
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
public record Wanted(
    Site site,
    List<Subject> subjects,
    Grantees grantees,
    List<Capture> installed,
    Function<Capture, List<String>> purgers,
    Function<Subject, Optional<String>> damage) {
  /** The revision that leads here from what a folder holds. */
  public Revision after(Ledger ledger, ChangelogFormat format, boolean repair) {
    return new Reviser(this, ledger, format, repair).revise();
  }
}
