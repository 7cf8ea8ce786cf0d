package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.Blueprint;
import io.deltamark.capture.internal.CaptureDdl;
import io.deltamark.capture.internal.ChangeSet;
import io.deltamark.capture.internal.Ddl;
import io.deltamark.capture.internal.Grantees;
import io.deltamark.capture.internal.InstallLock;
import io.deltamark.capture.internal.Preflight;
import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.CaptureObject;
import io.deltamark.core.internal.CaptureObject.Kind;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Hashes;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.internal.TablePattern;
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
          OwnNames.BATCHES,
          OwnNames.COUNTER,
          OwnNames.GRANTS,
          OwnNames.CONSUMERS,
          OwnNames.REGISTRY);
  private static final long ROWS_WORTH_COUNTING = 1_000_000;

  private final Site site;
  private final Templates templates;
  private final Templates liveTemplates;
  private @Nullable OraclePreflight preflight;

  /** Serves Oracle. */
  public static final class Provider implements CaptureDdl.Provider {
    @Override
    public boolean serves(Dialect dialect) {
      return dialect.id().equals(OracleDialect.ID);
    }

    @Override
    public CaptureDdl at(Site site) {
      return new OracleCaptureDdl(site);
    }
  }

  private OracleCaptureDdl(Site site) {
    this.site = site;
    this.templates = new Templates(site);
    this.liveTemplates = new Templates(site.live());
  }

  @Override
  public List<ChangeSet> home() {
    // One Liquibase history may serve several schemas, each with its own registry.
    String id = "deltamark-v1-" + Hashes.hex(8, List.of(site.written(site.home())));
    return List.of(
        ChangeSet.of(
            id + "-tables",
            "The tables that all captures in " + site.written(site.home()) + " share",
            Templates.block(templates.load("shared-tables")),
            Drops.tables(site, SHARED_TABLES)),
        ChangeSet.of(
            id + "-first-batch",
            "Start the batch counter, with a token that identifies this installation",
            Templates.block(templates.load("first-batch")),
            null));
  }

  @Override
  public Blueprint blueprint(Subject subject) {
    return new OracleChangeSets(site, subject).blueprint();
  }

  @Override
  public List<ChangeSet> grant(Subject subject, String reader) {
    return List.of(new OracleChangeSets(site, subject).grant(reader));
  }

  @Override
  public ChangeSet grantPurge(Subject subject, String purger) {
    return new OracleChangeSets(site, subject).grantPurge(purger);
  }

  @Override
  public String readerName(String written) {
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
        new Drops(site, capture.name(), renamed.orElse(capture.table()))
            .capture(objects, capture.table(), dropUnused);
    ReaderRights rights = new ReaderRights(site, capture.table(), List.of());
    return Stream.concat(Stream.of(drops), purgers.stream().map(rights::afterRemoval)).toList();
  }

  @Override
  public List<Ddl> removeHome() {
    return List.of(
        Drops.tables(site, SHARED_TABLES),
        Drops.tables(site, List.of(OwnNames.HISTORY_LOCK, OwnNames.HISTORY)));
  }

  @Override
  public List<Ddl> pause(Capture capture) {
    return List.of(
        new Drops(site, capture.name(), capture.table())
            .triggers("paused", capture.objects(Kind.TRIGGER)));
  }

  @Override
  public List<Ddl> resume(Subject subject) {
    return List.of(new OracleChangeSets(site, subject).resume());
  }

  @Override
  public InstallLock lockOutInstallers() {
    return new LockTable(site).acquire();
  }

  @Override
  public Preflight preflight() {
    if (preflight == null) {
      preflight = new OraclePreflight(site.live());
    }
    return preflight;
  }

  @Override
  public Optional<String> structuralDrift(Subject subject) {
    return StampIndex.of(site.live(), subject).flatMap(StampIndex::drift);
  }

  @Override
  public Grantees grantees(Capture capture) {
    return Grantees.read(site.connected(), liveTemplates.of(capture.table()).sql("readers"));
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
    return site.connected()
        .first(query, OracleDictionary::tableOf)
        .filter(table -> !table.equals(capture.table()));
  }

  @Override
  public Optional<Advice> advise(Table table) {
    return TableFacts.read(site, table.name())
        .reasonForLog()
        .map(reason -> new Advice(Optional.of(CaptureOptions.of(CaptureMode.LOG)), reason));
  }

  @Override
  public long estimatedRows(TableName table) {
    Sql count =
        Sql.of(
            "SELECT COUNT(*) FROM %s WHERE ROWNUM <= %s",
            site.dialect().table(table), Sql.number(ROWS_WORTH_COUNTING));
    return TableFacts.read(site, table)
        .analysedRows()
        .orElseGet(() -> site.connected().one(count, row -> row.getLong(1)));
  }
}
