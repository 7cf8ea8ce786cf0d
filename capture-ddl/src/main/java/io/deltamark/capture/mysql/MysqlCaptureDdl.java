package io.deltamark.capture.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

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
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.core.mysql.TableStorage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Installs capture on MariaDB and MySQL. */
public final class MysqlCaptureDdl implements CaptureDdl {
  private final InstallContext site;
  private final MysqlTemplates templates;
  private final MysqlCatalogFacts facts;
  private @Nullable MysqlPreflight preflight;

  /** Serves MariaDB and MySQL. */
  public static final class Provider implements CaptureDdl.Provider {
    @Override
    public boolean serves(Dialect dialect) {
      return dialect instanceof MysqlDialect;
    }

    @Override
    public CaptureDdl create(InstallContext site) {
      return new MysqlCaptureDdl(site);
    }
  }

  private MysqlCaptureDdl(InstallContext site) {
    this.site = site;
    this.templates = new MysqlTemplates(site);
    this.facts = new MysqlCatalogFacts(site.withRealNames());
  }

  @Override
  public List<ChangeSet> sharedChangeSets() {
    return new MysqlSharedObjects(site).changeSets();
  }

  @Override
  public CaptureDefinition define(TableToCapture subject) {
    return new MysqlChangeSets(site, subject, facts).blueprint();
  }

  @Override
  public List<ChangeSet> grantPull(TableToCapture subject, String reader) {
    Dialect dialect = site.dialect();
    MysqlAccount account = MysqlAccount.parse(reader);
    List<MysqlPrivileges> rights =
        MysqlPrivileges.toPull(
            site.home(),
            subject.captureName(),
            subject.table().name(),
            subject.mode().hasTriggers());
    Sql grant =
        templates
            .load("grant", subject)
            .with(
                "probe",
                templates.callHelper(
                    "run",
                    Sql.of(
                            "REVOKE USAGE ON %s FROM %s",
                            templates.table(subject.table().name()), account.sql(templates))
                        .text()))
            .with("reader", dialect.literal(reader))
            .with("account_text", dialect.literal(account.sql(templates).text()))
            .with("grantee", dialect.literal(account.grantee()))
            .with(
                "grants",
                MysqlTemplates.statements(
                    rights.stream().map(right -> right.grantTo(account, templates)).toList()))
            .render();
    return List.of(
        subject.grant(
            reader,
            subject.table().name(),
            templates.script(grant),
            Ddl.of(templates.callHelper("revoke", subject.captureName(), reader))));
  }

  @Override
  public ChangeSet grantPurge(TableToCapture subject, String purger) {
    return new MysqlGrants(site, purger).grant(subject);
  }

  @Override
  public String storedUserName(String written) {
    return MysqlAccount.parse(written).toString();
  }

  @Override
  public List<Ddl> remove(
      Capture capture, List<CaptureObject> successor, boolean leaveUnused, List<String> purgers) {
    TableName table = renamedTo(capture).orElse(local(capture, capture.table()));
    List<Sql> statements = new ArrayList<>(StoredProgram.drop(site, programs(capture)));
    for (CaptureObject.Kind kind : List.of(CaptureObject.Kind.INDEX, CaptureObject.Kind.COLUMN)) {
      capture.objects(kind).stream()
          .filter(object -> !successor.contains(object))
          .forEach(object -> statements.add(MysqlStampColumn.drop(templates, table, object)));
    }
    if (isCopy(capture)) {
      // Grants are not copied with a database; those listed are the original's.
      statements.add(
          Sql.of(
              "DELETE FROM %s WHERE capture_name = %s",
              site.ownObject(ReservedNames.GRANTS), site.dialect().literal(capture.name())));
    } else {
      purgers.forEach(
          purger ->
              statements.add(
                  new MysqlGrants(site, purger).revoke(capture.name(), capture.table())));
    }
    statements.add(
        Sql.of("DROP TABLE IF EXISTS %s", site.ownObject(ReservedNames.keyLog(capture.name()))));
    statements.add(templates.load("unregister", capture.name(), capture.table()).render());
    List<Ddl> all =
        new ArrayList<>(new MysqlSharedObjects(site).restoreHelpers(facts.procedures()));
    all.add(templates.script(statements));
    return all;
  }

  @Override
  public List<Ddl> removeSharedObjects() {
    return List.of(new MysqlSharedObjects(site).remove());
  }

  @Override
  public List<Ddl> pause(Capture capture) {
    List<CaptureObject> triggers =
        programs(capture).stream()
            .filter(object -> object.kind() == CaptureObject.Kind.TRIGGER)
            .toList();
    return List.of(
        templates.script(
            templates
                .load("pause", capture.name(), capture.table())
                .with(
                    "drop_triggers", MysqlTemplates.statements(StoredProgram.drop(site, triggers)))
                .render()));
  }

  @Override
  public List<Ddl> resume(TableToCapture subject) {
    return List.of(new MysqlChangeSets(site, subject, facts).resume());
  }

  @Override
  public InstallLock lockOutInstallers() {
    return new MysqlInstallLocks(site).lockOutInstallers();
  }

  @Override
  public void retryOnLockTimeout(Runnable ddl) {
    new MysqlInstallLocks(site).retryOnLockTimeout(ddl);
  }

  @Override
  public void prepareHistory() {
    site.requireSession().execute(templates.load("history").render());
  }

  @Override
  public Preflight preflight() {
    if (preflight == null) {
      preflight = new MysqlPreflight(site.withRealNames(), facts);
    }
    return preflight;
  }

  @Override
  public Optional<String> structuralDrift(TableToCapture subject) {
    return new MysqlStampColumn(site, subject, facts).drift();
  }

  @Override
  public Grantees grantees(Capture capture) {
    // An unfinished row may name an account that does not exist, so it makes no reader. Its
    // purger still counts, since a part of those grants may have to be taken back.
    return new Grantees(
        recorded(capture, "complete").readers(), recorded(capture, "TRUE").purgers());
  }

  private Grantees recorded(Capture capture, String condition) {
    return Grantees.read(
        site.requireSession(),
        Sql.of(
            "SELECT * FROM %s WHERE capture_name = %s AND " + condition,
            site.withRealNames().ownObject(ReservedNames.GRANTS),
            Sql.bind(capture.name())));
  }

  @Override
  public Optional<TableName> renamedTo(Capture capture) {
    return facts.programs(capture.name(), List.of(local(capture, capture.table()))).stream()
        .filter(trigger -> trigger.name().equals(capture.name() + "_delete"))
        .map(trigger -> requireNonNull(trigger.table()))
        .filter(table -> !table.equals(capture.table()))
        .findFirst();
  }

  @Override
  public Optional<ModeAdvice> adviseMode(Table table) {
    Optional<TableStorage> storage =
        facts.storage(table.name()).filter(stored -> !stored.isInnodb());
    if (storage.isPresent()) {
      return Optional.of(
          new ModeAdvice(
              Optional.of(CaptureOptions.of(CaptureMode.FULL)),
              "it uses " + storage.get().engine() + ", which has no transactions"));
    }
    Optional<String> obstacle = facts.obstacleToStamp(table.name());
    Optional<String> cascade =
        facts.cascadesAbove(table.name()).stream()
            .findFirst()
            .map(reference -> "foreign key " + reference.key().name() + " cascades into it");
    if (obstacle.isEmpty() && cascade.isEmpty()) {
      return Optional.empty();
    }
    CaptureOptions options =
        CaptureOptions.of(obstacle.isPresent() ? CaptureMode.LOG : CaptureMode.STAMP)
            .withFollowCascades(cascade.isPresent());
    return Optional.of(
        new ModeAdvice(
            Optional.of(options),
            Stream.concat(obstacle.stream(), cascade.stream()).collect(joining(", and "))));
  }

  @Override
  public long estimatedRows(TableName table) {
    return facts.storage(table).map(TableStorage::rows).orElse(0L);
  }

  /** Those that the registry lists, and those that an unfinished install left without listing. */
  private List<CaptureObject> programs(Capture capture) {
    List<CaptureObject> programs = new ArrayList<>(capture.objects(CaptureObject.Kind.ROUTINE));
    TableName table = local(capture, capture.table());
    Set<TableName> tables = new TreeSet<>(List.of(table));
    for (CaptureObject trigger : capture.objects(CaptureObject.Kind.TRIGGER)) {
      TableName holder = requireNonNull(trigger.table());
      if (!isCopy(capture) || holder.schema().equals(capture.installedHash())) {
        programs.add(new CaptureObject(trigger.kind(), local(capture, holder), trigger.name()));
        tables.add(local(capture, holder));
      }
    }
    if (!isCopy(capture)) {
      facts.cascadesAbove(table).forEach(reference -> tables.add(reference.key().parent()));
    }
    programs.addAll(facts.programs(capture.name(), tables));
    return programs;
  }

  /**
   * In a database that was copied under another name, the registry still names the original's
   * tables.
   */
  private TableName local(Capture capture, TableName table) {
    return isCopy(capture) ? new TableName(site.home(), table.name()) : table;
  }

  private boolean isCopy(Capture capture) {
    return !capture.installedHash().isEmpty() && !capture.installedHash().equals(site.home());
  }
}
