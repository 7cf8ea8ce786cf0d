package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.CaptureDdl;
import io.deltamark.capture.internal.ddl.CaptureDefinition;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.InstallLock;
import io.deltamark.capture.internal.ddl.Preflight;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.capture.CaptureObject.Kind;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.StableHash;
import io.deltamark.core.oracle.OracleDialect;
import io.deltamark.core.oracle.OracleDictionary;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Installs capture on Oracle. */
public final class OracleCaptureDdl implements CaptureDdl {

  // The registry goes last: while it exists, uninstall knows that there is something to remove.
  private static final List<String> SHARED_TABLES =
      List.of(
          ReservedNames.BATCHES,
          ReservedNames.COUNTER,
          ReservedNames.GRANTS,
          ReservedNames.CONSUMERS,
          ReservedNames.REGISTRY);
  private static final long ROWS_WORTH_COUNTING = 1_000_000;

  private final InstallContext site;
  private final OracleTemplates templates;
  private final OracleTemplates liveTemplates;
  private @Nullable OraclePreflight preflight;

  /** Serves Oracle. */
  public static final class Provider implements CaptureDdl.Provider {
    @Override
    public boolean serves(Dialect dialect) {
      return dialect.id().equals(OracleDialect.ID);
    }

    @Override
    public CaptureDdl create(InstallContext site) {
      return new OracleCaptureDdl(site);
    }
  }

  private OracleCaptureDdl(InstallContext site) {
    this.site = site;
    this.templates = new OracleTemplates(site);
    this.liveTemplates = new OracleTemplates(site.withRealNames());
  }

  @Override
  public List<ChangeSet> sharedChangeSets() {
    // One Liquibase history may serve several schemas, each with its own registry.
    String id = "deltamark-v1-" + StableHash.hex(8, List.of(site.inChangelog(site.home())));
    return List.of(
        ChangeSet.of(
            id + "-tables",
            "The tables that all captures in " + site.inChangelog(site.home()) + " share",
            OracleTemplates.block(templates.load("shared-tables")),
            OracleDropStatements.dropTables(site, SHARED_TABLES)),
        ChangeSet.of(
            id + "-first-batch",
            "Start the batch counter, with a token that identifies this installation",
            OracleTemplates.block(templates.load("first-batch")),
            null));
  }

  @Override
  public CaptureDefinition define(TableToCapture subject) {
    return new OracleChangeSets(site, subject).blueprint();
  }

  @Override
  public List<ChangeSet> grantPull(TableToCapture subject, String reader) {
    return List.of(new OracleChangeSets(site, subject).grant(reader));
  }

  @Override
  public ChangeSet grantPurge(TableToCapture subject, String purger) {
    return new OracleChangeSets(site, subject).grantPurge(purger);
  }

  @Override
  public String storedUserName(String written) {
    return TablePattern.parseIdentifier(written, site.dialect());
  }

  @Override
  public List<Ddl> remove(
      Capture capture, List<CaptureObject> successor, boolean leaveUnused, List<String> purgers) {
    List<CaptureObject> objects =
        capture.objects().stream().filter(o -> !successor.contains(o)).toList();
    Optional<TableName> renamed = site.session() == null ? Optional.empty() : renamedTo(capture);
    // Only an uninstall may lock the table for long: not a failed install, nor a change of mode or
    // name.
    boolean dropUnused =
        !leaveUnused
            && successor.isEmpty()
            && renamed.isEmpty()
            && capture.state() != Capture.State.INSTALLING
            && !capture.objects(Kind.COLUMN).isEmpty();
    Ddl drops =
        new OracleDropStatements(site, capture.name(), renamed.orElse(capture.table()))
            .dropCapture(objects, capture.table(), dropUnused);
    OracleGrants rights = new OracleGrants(site, capture.table(), List.of());
    return Stream.concat(Stream.of(drops), purgers.stream().map(rights::afterRemoval)).toList();
  }

  @Override
  public List<Ddl> removeSharedObjects() {
    return List.of(
        OracleDropStatements.dropTables(site, SHARED_TABLES),
        OracleDropStatements.dropTables(
            site, List.of(ReservedNames.HISTORY_LOCK, ReservedNames.HISTORY)));
  }

  @Override
  public List<Ddl> pause(Capture capture) {
    return List.of(
        new OracleDropStatements(site, capture.name(), capture.table())
            .dropTriggers("paused", capture.objects(Kind.TRIGGER)));
  }

  @Override
  public List<Ddl> resume(TableToCapture subject) {
    return List.of(new OracleChangeSets(site, subject).resume());
  }

  @Override
  public InstallLock lockOutInstallers() {
    return new OracleInstallLock(site).acquire();
  }

  @Override
  public Preflight preflight() {
    if (preflight == null) {
      preflight = new OraclePreflight(site.withRealNames());
    }
    return preflight;
  }

  @Override
  public Optional<String> structuralDrift(TableToCapture subject) {
    return OracleStampIndex.of(site.withRealNames(), subject).flatMap(OracleStampIndex::drift);
  }

  @Override
  public Grantees grantees(Capture capture) {
    return Grantees.read(site.requireSession(), liveTemplates.of(capture.table()).sql("readers"));
  }

  @Override
  public Optional<TableName> renamedTo(Capture capture) {
    List<CaptureObject> triggers = capture.objects(Kind.TRIGGER);
    if (triggers.isEmpty()) {
      return Optional.empty();
    }
    Sql query =
        liveTemplates
            .of(capture.table())
            .load("table-of-triggers")
            .with("triggers", Sql.join(", ", triggers, trigger -> Sql.bind(trigger.name())))
            .render();
    return site.requireSession()
        .first(query, OracleDictionary::tableOf)
        .filter(table -> !table.equals(capture.table()));
  }

  @Override
  public Optional<ModeAdvice> adviseMode(Table table) {
    return OracleTableFacts.read(site, table.name())
        .reasonForLogMode()
        .map(reason -> new ModeAdvice(Optional.of(CaptureOptions.of(CaptureMode.LOG)), reason));
  }

  @Override
  public long estimatedRows(TableName table) {
    Sql count =
        Sql.of(
            "SELECT COUNT(*) FROM %s WHERE ROWNUM <= %s",
            site.dialect().table(table), Sql.number(ROWS_WORTH_COUNTING));
    return OracleTableFacts.read(site, table)
        .analysedRows()
        .orElseGet(() -> site.requireSession().one(count, row -> row.getLong(1)));
  }
}
