package io.deltamark.capture;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.generate.ChangelogFolder;
import io.deltamark.capture.internal.generate.ChangelogRevision;
import io.deltamark.capture.internal.generate.ChangelogState;
import io.deltamark.capture.internal.generate.DesiredCapture;
import io.deltamark.core.internal.Dialects;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The changesets that capture some tables, for a team's own migrations. The same tables always give
 * the same text. Immutable.
 */
public final class Changelog {
  private final Function<Function<DesiredCapture, ChangelogRevision>, ChangelogRevision>
      withDesired;
  private final boolean repair;

  /**
   * What {@link #append} did.
   *
   * @param entry the path to give to the migration tool
   * @param file the new file; empty if the folder was up to date
   */
  public record Appended(Path entry, Optional<Path> file, List<Plan.Step> steps) {}

  /**
   * Takes a function that reads the desired capture and passes it on, while any connection is open.
   */
  Changelog(Function<Function<DesiredCapture, ChangelogRevision>, ChangelogRevision> withDesired) {
    this(withDesired, false);
    // Refuse a table that cannot be captured now, and not on first use.
    var unused = ids();
  }

  private Changelog(
      Function<Function<DesiredCapture, ChangelogRevision>, ChangelogRevision> withDesired,
      boolean repair) {
    this.withDesired = withDesired;
    this.repair = repair;
  }

  /** Starts a changelog that is generated with no database, from declared keys. */
  public static OfflineChangelog offline(String dialect) {
    return new OfflineChangelog(Dialects.named(dialect));
  }

  /** A copy that appends a repair of every table, even of those that show no damage. */
  public Changelog repairing() {
    return new Changelog(withDesired, true);
  }

  /** The changesets' ids, in order. */
  public List<String> ids() {
    return nextRevision(new ChangelogState(), ChangelogFormat.XML).changeSets().stream()
        .map(ChangeSet::id)
        .toList();
  }

  /** The whole changelog as the text of one file. */
  public String render(ChangelogFormat format) {
    return nextRevision(new ChangelogState(), format).render();
  }

  /** Like {@link #append}, but returns only the path to give to the migration tool. */
  public Path write(Path folder, ChangelogFormat format) {
    return append(folder, format).entry();
  }

  /**
   * Adds one file to a folder, with all that its earlier files lack: new tables, changes, repairs,
   * and the removal of tables that are no longer wanted. No earlier file is touched.
   */
  public Appended append(Path folder, ChangelogFormat format) {
    ChangelogFolder files = new ChangelogFolder(folder, format);
    ChangelogRevision revision = nextRevision(files.readState(), format);
    return new Appended(files.entryPoint(), files.add(revision), revision.steps());
  }

  private ChangelogRevision nextRevision(ChangelogState state, ChangelogFormat format) {
    return withDesired.apply(desired -> desired.nextRevision(state, format, repair));
  }
}
