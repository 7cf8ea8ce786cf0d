package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.ddl.CaptureDdl;
import io.deltamark.capture.internal.ddl.CaptureDefinition;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.InstallLock;
import io.deltamark.capture.internal.ddl.Preflight;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.FailureException;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.postgresql.PostgresqlDialect;
import io.deltamark.core.postgresql.PostgresqlDictionary;
import io.deltamark.core.postgresql.TransactionLocalSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Installs capture on PostgreSQL. */
public final class PostgresqlCaptureDdl implements CaptureDdl {
  private final InstallContext site;
  private final PostgresqlTemplates templates;
  private final Map<TableName, PostgresqlTableFacts> facts = new HashMap<>();
  private @Nullable PublicationCheck publications;
  private @Nullable PostgresqlPreflight preflight;

  /** Serves PostgreSQL. */
  public static final class Provider implements CaptureDdl.Provider {
    @Override
    public boolean serves(Dialect dialect) {
      return dialect.id().equals(PostgresqlDialect.ID);
    }

    @Override
    public CaptureDdl create(InstallContext site) {
      return new PostgresqlCaptureDdl(site);
    }
  }

  public PostgresqlCaptureDdl(InstallContext site) {
    // Liquibase folds and quotes the schema of its history tables by rules of its own.
    if (!site.home().matches("[a-z_][a-z0-9_]{0,62}")) {
      throw new RefusedException(
          site.home(),
          "this is not a plain schema name",
          "Use lower-case letters, digits and underscores for Deltamark's schema");
    }
    this.site = site;
    this.templates = new PostgresqlTemplates(site);
  }

  @Override
  public List<ChangeSet> sharedChangeSets() {
    Ddl helpers =
        Ddl.of(
            templates
                .load("helpers")
                .with(
                    "trigger_hash",
                    PostgresqlDictionary.triggerHash(Sql.of("target::oid"), Sql.of("capture")))
                .render());
    return List.of(
        ChangeSet.of(
            "deltamark-v1-schema",
            "The schema for Deltamark's own objects",
            templates.ddl("schema"),
            templates.ddl("drop-schema")),
        ChangeSet.of(
            "deltamark-v1-registry",
            "The lists of captured tables, consumers and grants",
            templates.ddl("registry"),
            templates.ddl("drop-registry")),
        ChangeSet.of(
            "deltamark-v1-helpers",
            "Functions that the changesets below use",
            helpers,
            templates.ddl("drop-helpers")));
  }

  @Override
  public CaptureDefinition define(TableToCapture subject) {
    return changeSets(subject).blueprint();
  }

  @Override
  public List<ChangeSet> grantPull(TableToCapture subject, String reader) {
    return List.of(changeSets(subject).grant(reader));
  }

  @Override
  public ChangeSet grantPurge(TableToCapture subject, String purger) {
    return new PostgresqlGrants(site, purger).grant(subject);
  }

  @Override
  public String storedUserName(String written) {
    return TablePattern.parseIdentifier(written, site.dialect());
  }

  @Override
  public List<Ddl> remove(
      Capture capture, List<CaptureObject> successor, boolean leaveUnused, List<String> purgers) {
    List<String> columns =
        capture.objects(CaptureObject.Kind.COLUMN).stream()
            .filter(c -> !successor.contains(c))
            .map(CaptureObject::name)
            .toList();
    Ddl remove =
        Ddl.of(
            templates
                .load("remove", capture.name(), capture.table())
                .with("columns", templates.textArray(columns))
                .render());
    return Stream.concat(
            Stream.of(remove),
            purgers.stream().map(purger -> new PostgresqlGrants(site, purger).afterRemoval()))
        .toList();
  }

  @Override
  public List<Ddl> removeSharedObjects() {
    return Stream.of("drop-helpers", "drop-registry", "drop-history", "drop-schema")
        .map(templates::ddl)
        .toList();
  }

  @Override
  public List<Ddl> pause(Capture capture) {
    return List.of(Ddl.of(templates.load("pause", capture.name(), capture.table()).render()));
  }

  @Override
  public List<Ddl> resume(TableToCapture subject) {
    return List.of(changeSets(subject).resume());
  }

  @Override
  public InstallLock lockOutInstallers() {
    Session guard = site.requireSession();
    guard.begin();
    try {
      guard.execute(
          templates
              .load("lock-out-installers")
              .with("no_timeouts", TransactionLocalSettings.noTimeouts(guard))
              .render());
      return InstallLock.held(guard::rollback);
    } catch (FailureException e) {
      throw guard.errorKind(e) == Dialect.ErrorKind.CONTENTION
          ? InstallLock.busy(site.home(), e)
          : e;
    }
  }

  @Override
  public void prepareHistory() {
    templates.ddl("schema").run(site.requireSession());
  }

  @Override
  public void finishHistory() {
    templates.ddl("history-identity").run(site.requireSession());
  }

  @Override
  public Preflight preflight() {
    if (preflight == null) {
      preflight = new PostgresqlPreflight(site, this::facts, publications());
    }
    return preflight;
  }

  @Override
  public Optional<String> structuralDrift(TableToCapture subject) {
    return new PostgresqlStampIndex(site, subject, facts(subject.table())).drift();
  }

  @Override
  public Grantees grantees(Capture capture) {
    return Grantees.read(
        site.requireSession(), templates.load("readers", capture.name(), capture.table()).render());
  }

  @Override
  public boolean hasLostGrant(Capture capture, Grantees grantees) {
    return Stream.concat(
            grantees.readers().stream()
                .flatMap(role -> needs(role).grantsOfReader(capture).stream()),
            grantees.purgers().stream()
                .flatMap(role -> needs(role).grantsToPurge(capture).stream()))
        .findAny()
        .isPresent();
  }

  private PostgresqlPrivilegeCheck needs(String role) {
    return new PostgresqlPrivilegeCheck(site, role);
  }

  @Override
  public List<Finding> externalHazards(TableToCapture subject) {
    return site.session() == null
        ? List.of()
        : publications().hazards(subject, facts(subject.table()).publications());
  }

  private PublicationCheck publications() {
    if (publications == null) {
      publications = new PublicationCheck(site.withRealNames());
    }
    return publications;
  }

  @Override
  public Optional<TableName> renamedTo(Capture capture) {
    return site.requireSession()
        .first(
            templates.load("table-of-triggers", capture.name(), capture.table()).render(),
            PostgresqlDictionary::tableOf)
        .filter(table -> !table.equals(capture.table()));
  }

  @Override
  public Optional<ModeAdvice> adviseMode(Table table) {
    return facts(table).advice();
  }

  @Override
  public long estimatedRows(TableName table) {
    return site.requireSession()
        .one(
            templates
                .load("estimated-rows")
                .with("chosen", PostgresqlDictionary.tablesQuery(List.of(table)))
                .render(),
            row -> row.getLong(1));
  }

  private PostgresqlChangeSets changeSets(TableToCapture subject) {
    return new PostgresqlChangeSets(site, subject, facts(subject.table()));
  }

  private PostgresqlTableFacts facts(Table table) {
    Session session = site.session();
    return facts.computeIfAbsent(
        table.name(),
        name ->
            session == null
                ? PostgresqlTableFacts.assumed(table)
                : PostgresqlTableFacts.read(session, name));
  }
}
