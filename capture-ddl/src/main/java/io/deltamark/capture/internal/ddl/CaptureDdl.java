package io.deltamark.capture.internal.ddl;

import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Finding;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.DialectRole;
import io.deltamark.core.internal.Dialects;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import java.util.List;
import java.util.Optional;

/** All that one database knows about installing capture. */
public interface CaptureDdl {
  /** Makes the {@code CaptureDdl} of a dialect. Found as a service. */
  interface Provider extends DialectRole {
    CaptureDdl create(InstallContext site);
  }

  static CaptureDdl of(InstallContext site) {
    return Dialects.role(Provider.class, site.dialect()).create(site);
  }

  // What follows also works with no database.

  /** The changesets of what all captures share: the registry, the consumers and so on. */
  List<ChangeSet> sharedChangeSets();

  /**
   * How to capture one table; a refusal if that cannot be done. Every changeset must be safe to run
   * again, since a repair does so. The first registers the capture as installing. The last that
   * concerns triggers makes it active, unless it is paused, and retires the table's other captures.
   * Schemas are named through {@link InstallContext#inChangelog}, and the definition hash must not
   * depend on them.
   */
  CaptureDefinition define(TableToCapture subject);

  /** The changesets that let a user pull a table. */
  List<ChangeSet> grantPull(TableToCapture subject, String reader);

  /** The changeset that lets a user who can pull a table purge it too. */
  ChangeSet grantPurge(TableToCapture subject, String purger);

  /** A reader as the user wrote it, in the form that {@link #grantees} gives. */
  String storedUserName(String written);

  /**
   * Removes a capture in any state, with its registry row, skipping what is gone already. After
   * each statement the application must be able to write.
   *
   * @param successor the objects of the capture that takes over, which stay; empty to uninstall
   * @param leaveUnused where dropping a column rewrites the table, stop at marking it unused
   * @param purgers those who were given the right to purge it
   */
  List<Ddl> remove(
      Capture capture, List<CaptureObject> successor, boolean leaveUnused, List<String> purgers);

  /**
   * Removes what {@link #sharedChangeSets} created and install's history tables, skipping what is
   * gone.
   */
  List<Ddl> removeSharedObjects();

  /** Marks a capture paused and drops its triggers. Safe to run again. */
  List<Ddl> pause(Capture capture);

  /** Marks a paused capture active, creates its triggers and moves its generation. Likewise. */
  List<Ddl> resume(TableToCapture subject);

  // What follows needs a session.

  /** Keeps other installers out. It has its session to itself until the lock is closed. */
  InstallLock lockOutInstallers();

  /** Runs DDL that is safe to repeat. Where SQL cannot retry a lock wait by itself, this does. */
  default void retryOnLockTimeout(Runnable ddl) {
    ddl.run();
  }

  /** Creates what Liquibase needs before it can make its history tables. */
  default void prepareHistory() {}

  /** Adjusts the history tables once Liquibase has made them. */
  default void finishHistory() {}

  Preflight preflight();

  /** What is missing from an installed capture besides its triggers, such as a valid index. */
  Optional<String> structuralDrift(TableToCapture subject);

  /** The users who were given the right to pull or to purge this capture. */
  Grantees grantees(Capture capture);

  /** Whether one of them has lost a right since, where the installing user can see that. */
  default boolean hasLostGrant(Capture capture, Grantees grantees) {
    return false;
  }

  /** What installing this capture would stop outside the application, such as a subscriber. */
  default List<Finding> externalHazards(TableToCapture subject) {
    return List.of();
  }

  /** The table that holds a capture's triggers now, if that is not the one registered. */
  Optional<TableName> renamedTo(Capture capture);

  /** The mode that suits a table with a key, where that is not plain {@code stamp}. */
  Optional<ModeAdvice> adviseMode(Table table);

  /** The table's size by the database's statistics. */
  long estimatedRows(TableName table);

  /** Options with the reason for them; none where no mode fits. */
  record ModeAdvice(Optional<CaptureOptions> options, String reason) {}
}
