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
  private final Function<Function<DesiredCapture, ChangelogRevision>, ChangelogRevision> wanted;
  private final boolean repair;

  /**
   * What {@link #append} did.
   *
   * @param entry what the migration tool is pointed at
   * @param file the new file; empty if the folder had it all
   */
  public record Appended(Path entry, Optional<Path> file, List<Plan.Step> steps) {}

  /** Takes a function that lends what is wanted, with a connection for as long as that takes. */
  Changelog(Function<Function<DesiredCapture, ChangelogRevision>, ChangelogRevision> wanted) {
    this(wanted, false);
    // What cannot be captured is refused here, and not on first use.
    var unused = ids();
  }

  private Changelog(
      Function<Function<DesiredCapture, ChangelogRevision>, ChangelogRevision> wanted,
      boolean repair) {
    this.wanted = wanted;
    this.repair = repair;
  }

  /** Starts a changelog that is generated with no database, from declared keys. */
  public static OfflineChangelog offline(String dialect) {
    return new OfflineChangelog(Dialects.named(dialect));
  }

  /** This changelog, appending a repair of every table whether or not damage is seen. */
  public Changelog repairing() {
    return new Changelog(wanted, true);
  }

  /** The changesets' ids, in order. */
  public List<String> ids() {
    return next(new ChangelogState(), ChangelogFormat.XML).changeSets().stream()
        .map(ChangeSet::id)
        .toList();
  }

  /** One file that installs it all. */
  public String render(ChangelogFormat format) {
    return next(new ChangelogState(), format).render();
  }

  /** Like {@link #append}; returns what the migration tool is pointed at. */
  public Path write(Path folder, ChangelogFormat format) {
    return append(folder, format).entry();
  }

  /**
   * Adds one file to a folder, with all that its earlier files lack: new tables, changes, repairs,
   * and the removal of tables that are no longer wanted. No earlier file is touched.
   */
  public Appended append(Path folder, ChangelogFormat format) {
    ChangelogFolder files = new ChangelogFolder(folder, format);
    ChangelogRevision revision = next(files.readState(), format);
    return new Appended(files.entryPoint(), files.add(revision), revision.steps());
  }

  private ChangelogRevision next(ChangelogState ledger, ChangelogFormat format) {
    return wanted.apply(tables -> tables.nextRevision(ledger, format, repair));
  }
}
