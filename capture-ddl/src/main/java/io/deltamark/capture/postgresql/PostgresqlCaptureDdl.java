package io.deltamark.capture.postgresql;

import io.deltamark.capture.internal.Blueprint;
import io.deltamark.capture.internal.CaptureDdl;
import io.deltamark.capture.internal.ChangeSet;
import io.deltamark.capture.internal.Ddl;
import io.deltamark.capture.internal.Grantees;
import io.deltamark.capture.internal.InstallLock;
import io.deltamark.capture.internal.Preflight;
import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.FailureException;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.CaptureObject;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.Session;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.postgresql.LocalSettings;
import io.deltamark.core.postgresql.PostgresqlDialect;
import io.deltamark.core.postgresql.PostgresqlDictionary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Installs capture on PostgreSQL. */
public final class PostgresqlCaptureDdl implements CaptureDdl {
  private final Site site;
  private final Templates templates;
  private final Map<TableName, TableFacts> facts = new HashMap<>();
  private @Nullable Publications publications;
  private @Nullable PostgresqlPreflight preflight;

  /** Serves PostgreSQL. */
  public static final class Provider implements CaptureDdl.Provider {
    @Override
    public boolean serves(Dialect dialect) {
      return dialect.id().equals(PostgresqlDialect.ID);
    }

    @Override
    public CaptureDdl at(Site site) {
      return new PostgresqlCaptureDdl(site);
    }
  }

  public PostgresqlCaptureDdl(Site site) {
    // Liquibase folds and quotes the schema of its history tables by rules of its own.
    if (!site.home().matches("[a-z_][a-z0-9_]{0,62}")) {
      throw new RefusedException(
          site.home(),
          "this is not a plain schema name",
          "Use lower-case letters, digits and underscores for Deltamark's schema");
    }
    this.site = site;
    this.templates = new Templates(site);
  }

  @Override
  public List<ChangeSet> home() {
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
  public Blueprint blueprint(Subject subject) {
    return changeSets(subject).blueprint();
  }

  @Override
  public List<ChangeSet> grant(Subject subject, String reader) {
    return List.of(changeSets(subject).grant(reader));
  }

  @Override
  public ChangeSet grantPurge(Subject subject, String purger) {
    return new PurgeRights(site, purger).grant(subject);
  }

  @Override
  public String readerName(String written) {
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
            purgers.stream().map(purger -> new PurgeRights(site, purger).afterRemoval()))
        .toList();
  }

  @Override
  public List<Ddl> removeHome() {
    return Stream.of("drop-helpers", "drop-registry", "drop-history", "drop-schema")
        .map(templates::ddl)
        .toList();
  }

  @Override
  public List<Ddl> pause(Capture capture) {
    return List.of(Ddl.of(templates.load("pause", capture.name(), capture.table()).render()));
  }

  @Override
  public List<Ddl> resume(Subject subject) {
    return List.of(changeSets(subject).resume());
  }

  @Override
  public InstallLock lockOutInstallers() {
    Session guard = site.connected();
    guard.begin();
    try {
      guard.execute(
          templates
              .load("lock-out-installers")
              .with("no_timeouts", LocalSettings.noTimeouts(guard))
              .render());
      return InstallLock.held(guard::rollback);
    } catch (FailureException e) {
      throw guard.trouble(e) == Dialect.Trouble.CONTENTION ? InstallLock.busy(site.home(), e) : e;
    }
  }

  @Override
  public void prepareHistory() {
    templates.ddl("schema").run(site.connected());
  }

  @Override
  public void finishHistory() {
    templates.ddl("history-identity").run(site.connected());
  }

  @Override
  public Preflight preflight() {
    if (preflight == null) {
      preflight = new PostgresqlPreflight(site, this::facts, publications());
    }
    return preflight;
  }

  @Override
  public Optional<String> structuralDrift(Subject subject) {
    return new StampIndex(site, subject, facts(subject.table())).drift();
  }

  @Override
  public Grantees grantees(Capture capture) {
    return Grantees.read(
        site.connected(), templates.load("readers", capture.name(), capture.table()).render());
  }

  @Override
  public boolean lostGrant(Capture capture, Grantees grantees) {
    return Stream.concat(
            grantees.readers().stream()
                .flatMap(role -> needs(role).grantsOfReader(capture).stream()),
            grantees.purgers().stream()
                .flatMap(role -> needs(role).grantsToPurge(capture).stream()))
        .findAny()
        .isPresent();
  }

  private PullNeeds needs(String role) {
    return new PullNeeds(site, role);
  }

  @Override
  public List<Finding> hazards(Subject subject) {
    return site.session() == null
        ? List.of()
        : publications().hazards(subject, facts(subject.table()).publications());
  }

  private Publications publications() {
    if (publications == null) {
      publications = new Publications(site.live());
    }
    return publications;
  }

  @Override
  public Optional<TableName> renamedTo(Capture capture) {
    return site.connected()
        .first(
            templates.load("table-of-triggers", capture.name(), capture.table()).render(),
            PostgresqlDictionary::tableOf)
        .filter(table -> !table.equals(capture.table()));
  }

  @Override
  public Optional<Advice> advise(Table table) {
    return facts(table).advice();
  }

  @Override
  public long estimatedRows(TableName table) {
    return site.connected()
        .one(
            templates
                .load("estimated-rows")
                .with("chosen", PostgresqlDictionary.chosen(List.of(table)))
                .render(),
            row -> row.getLong(1));
  }

  private PostgresqlChangeSets changeSets(Subject subject) {
    return new PostgresqlChangeSets(site, subject, facts(subject.table()));
  }

  private TableFacts facts(Table table) {
    Session session = site.session();
    return facts.computeIfAbsent(
        table.name(),
        name -> session == null ? TableFacts.assumed(table) : TableFacts.read(session, name));
  }
}
