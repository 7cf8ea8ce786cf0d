package io.deltamark.capture.internal.generate;

import static java.util.Objects.requireNonNull;

import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.Plan;
import io.deltamark.capture.internal.ddl.CaptureDdl;
import io.deltamark.capture.internal.ddl.CaptureDefinition;
import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.capture.internal.install.UninstallPlanner;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.values.StableHash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the changesets that lead from what a folder holds to what is wanted. */
final class RevisionPlanner {
  private final DesiredCapture wanted;
  private final ChangelogState ledger;
  private final ChangelogFormat format;
  private final boolean repairAll;
  private final LiquibaseProperties placeholders;
  private final Map<String, String> firstNames = new HashMap<>();
  private final CaptureDdl ddl;
  private final Grantees grantees;
  private final List<ChangeSet> changeSets = new ArrayList<>();
  private final List<String> state = new ArrayList<>();
  private final List<Plan.Step> steps = new ArrayList<>();

  RevisionPlanner(
      DesiredCapture wanted, ChangelogState ledger, ChangelogFormat format, boolean repairAll) {
    this.wanted = wanted;
    this.ledger = ledger;
    this.format = format;
    this.repairAll = repairAll;
    this.placeholders = new LiquibaseProperties(format.isLiquibase(), ledger.properties());
    InstallContext site = wanted.site();
    // The database may be one to which the changelog was applied under other names.
    for (Capture capture : wanted.installed()) {
      capture
          .options()
          .pipelineSchema()
          .ifPresent(first -> firstNames.put(capture.table().schema(), first));
    }
    if (ledger.revision() > 0) {
      requireSameKind(site);
      firstNames.putIfAbsent(site.home(), format.isLiquibase() ? ledger.home() : site.home());
    }
    this.ddl =
        CaptureDdl.of(
            new InstallContext(
                site.dialect(),
                site.home(),
                site.session(),
                this::standIn,
                format == ChangelogFormat.FLYWAY));
    this.grantees = wanted.grantees().withStoredNames(ddl);
  }

  private void requireSameKind(InstallContext site) {
    String held = ledger.format() + " for " + ledger.dialect();
    String asked = format + " for " + site.dialect().id();
    if (!held.equals(asked)) {
      throw new RefusedException(
          "--out",
          "the folder holds " + held + ", not " + asked,
          "Keep to that, or choose another folder");
    }
  }

  ChangelogRevision revise() {
    List<ChangeSet> home = ddl.sharedChangeSets();
    List<ChangeSet> shared =
        home.stream().filter(changeSet -> !ledger.hasSharedChangeSet(changeSet.id())).toList();
    changeSets.addAll(repairAll && ledger.revision() > 0 ? withoutRollback(home) : shared);
    Map<TableName, ChangelogState.TableState> leaving = new TreeMap<>(ledger.tables());
    wanted.subjects().forEach(subject -> leaving.remove(firstName(subject.table().name())));
    // First, since a table that was renamed still has its former triggers.
    leaving.values().forEach(this::remove);
    wanted.subjects().forEach(this::revise);

    int number = ledger.revision() + 1;
    List<ChangeSet> finished =
        changeSets.stream()
            .map(
                changeSet ->
                    placeholders.replaceStandIns(
                        number == 1 ? changeSet : changeSet.withId(changeSet.id() + "-r" + number)))
            .toList();
    InstallContext site = wanted.site();
    state.add(
        0,
        ChangelogState.headLine(
            number,
            format,
            site.dialect().id(),
            firstName(site.home()),
            placeholders.defaults(),
            shared.stream().map(ChangeSet::id).toList()));
    return new ChangelogRevision(number, format, placeholders.defaults(), finished, state, steps);
  }

  private void remove(ChangelogState.TableState entry) {
    removeCapture(capture(entry), List.of(), entry.grantees());
    state.add(ChangelogState.removalLine(entry.table()));
    steps.add(
        new Plan.Step(
            entry.table(),
            entry.options().mode(),
            Plan.Action.UNINSTALL,
            List.of("it is no longer among the tables")));
  }

  /** Also takes back the right to purge from those whom {@code install} gave it. */
  private void removeCapture(Capture capture, List<CaptureObject> successor, Grantees recorded) {
    Stream<String> installed =
        wanted.installed().stream()
            .filter(
                live ->
                    live.name().equals(capture.name()) && live.options().pipelineSchema().isEmpty())
            .flatMap(live -> wanted.purgers().apply(live).stream());
    List<String> purgers =
        Stream.concat(recorded.purgers().stream(), installed)
            .distinct()
            .map(this::readerStandIn)
            .toList();
    changeSets.addAll(UninstallPlanner.asChangeSets(ddl, capture, successor, purgers));
  }

  private void revise(TableToCapture live) {
    TableName table = live.table().name();
    TableToCapture subject =
        new TableToCapture(
            live.table(), live.options().withPipelineSchema(firstName(table.schema())));
    TableToCapture written =
        new TableToCapture(
            subject.table(),
            subject
                .options()
                .withTablespace(
                    subject
                        .options()
                        .tablespace()
                        .map(name -> placeholders.standIn("tablespace", name))
                        .orElse("")));
    CaptureDefinition blueprint = ddl.define(written);
    ChangelogState.TableState before = ledger.tables().get(firstName(table));
    Optional<String> damage = before == null ? Optional.empty() : wanted.damage().apply(live);
    ChangelogState.TableState entry =
        new ChangelogState.TableState(
            firstName(table),
            subject.captureName(),
            subject.options(),
            CaptureObject.toJson(blueprint.objects(), table),
            blueprint.definitionHash(),
            grantees,
            damage
                .map(cause -> occurrence(table, cause))
                .orElse(before == null ? "" : before.repaired()));
    if (entry.equals(before) && !repairAll) {
      steps.add(new Plan.Step(table, subject.mode().id(), Plan.Action.NONE, List.of()));
      return;
    }
    state.add(entry.line());
    if (before != null && before.capture().equals(entry.capture())) {
      // Undoing a repair must not take away what an earlier revision installed.
      changeSets.addAll(withoutRollback(blueprint.changeSets()));
      boolean same = before.options().equals(entry.options()) && before.grantees().equals(grantees);
      steps.add(
          new Plan.Step(
              table,
              subject.mode().id(),
              same ? Plan.Action.REPAIR : Plan.Action.CHANGE,
              damage.stream().toList()));
    } else {
      changeSets.addAll(blueprint.changeSets());
      steps.add(
          new Plan.Step(
              table,
              subject.mode().id(),
              before == null ? Plan.Action.INSTALL : Plan.Action.CHANGE,
              Stream.concat(
                      blueprint.allNotes(subject).stream(),
                      ddl.externalHazards(subject).stream().map(Finding::toString))
                  .toList()));
    }
    Grantees earlier = before == null ? Grantees.NONE : before.grantees();
    reviseGrants(
        written, earlier, before != null && before.capture().equals(subject.captureName()));
    predecessors(subject, before).forEach(old -> removeCapture(old, blueprint.objects(), earlier));
  }

  private void reviseGrants(TableToCapture subject, Grantees earlier, boolean sameCapture) {
    Function<String, List<ChangeSet>> pull = user -> ddl.grantPull(subject, readerStandIn(user));
    Function<String, List<ChangeSet>> purge =
        user -> List.of(ddl.grantPurge(subject, readerStandIn(user)));
    Grantees kept = sameCapture ? earlier : Grantees.NONE;
    grant(grantees.readers(), kept.readers(), pull);
    grant(grantees.purgers(), kept.purgers(), purge);
    // A purger's record is its row as a reader, so the right to purge goes first.
    revoke(earlier.purgers(), grantees.purgers(), purge, "purging " + subject.table().name());
    revoke(earlier.readers(), grantees.readers(), pull, "pulling " + subject.table().name());
  }

  private void grant(
      List<String> users, List<String> holders, Function<String, List<ChangeSet>> right) {
    for (String user : users) {
      List<ChangeSet> grants = right.apply(user);
      changeSets.addAll(holders.contains(user) ? withoutRollback(grants) : grants);
    }
  }

  private void revoke(
      List<String> holders,
      List<String> staying,
      Function<String, List<ChangeSet>> right,
      String activity) {
    for (String user : holders) {
      for (ChangeSet grant : staying.contains(user) ? List.<ChangeSet>of() : right.apply(user)) {
        changeSets.add(
            ChangeSet.of(
                grant.id() + "-revoke",
                "Stop " + user + " from " + activity,
                requireNonNull(grant.rollback()),
                grant.change()));
      }
    }
  }

  /** The table's other captures: the folder's own, or else those that {@code install} made. */
  private List<Capture> predecessors(
      TableToCapture subject, ChangelogState.@Nullable TableState before) {
    Stream<Capture> others =
        before != null
            ? Stream.of(capture(before))
            : wanted.installed().stream()
                .filter(capture -> capture.table().equals(subject.table().name()));
    return others.filter(capture -> !capture.name().equals(subject.captureName())).toList();
  }

  private Capture capture(ChangelogState.TableState entry) {
    String schema =
        firstNames.entrySet().stream()
            .filter(names -> names.getValue().equals(entry.table().schema()))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(entry.table().schema());
    TableName table = new TableName(schema, entry.table().name());
    return new Capture(
        entry.capture(),
        wanted.site().home(),
        table,
        entry.options(),
        CaptureObject.fromJson(entry.objects(), table),
        Capture.State.ACTIVE,
        "",
        0,
        entry.definitionHash(),
        "",
        0,
        "");
  }

  private String occurrence(TableName table, String damage) {
    Capture capture = requireNonNull(Registry.currentByTable(wanted.installed()).get(table));
    return StableHash.hex(
        8, List.of(capture.installation(), Long.toString(capture.generation()), damage));
  }

  private static List<ChangeSet> withoutRollback(List<ChangeSet> changeSets) {
    return changeSets.stream().map(ChangeSet::withoutRollback).toList();
  }

  private String standIn(String schema) {
    String first = firstName(schema);
    boolean holdsTables =
        ledger.revision() > 0
            ? !first.equals(ledger.properties().get("deltamark.home"))
            : !schema.equals(wanted.site().home())
                || wanted.subjects().stream()
                    .anyMatch(subject -> subject.table().name().schema().equals(schema));
    return format.isLiquibase()
        ? placeholders.standIn(holdsTables ? "schema" : "home", first)
        : schema;
  }

  /** The host of a {@code user@host} stays as it is. */
  private String readerStandIn(String reader) {
    int end = reader.contains("@") ? reader.lastIndexOf('@') : reader.length();
    return placeholders.standIn("grantee", reader.substring(0, end)) + reader.substring(end);
  }

  private String firstName(String schema) {
    return firstNames.getOrDefault(schema, schema);
  }

  private TableName firstName(TableName table) {
    return new TableName(firstName(table.schema()), table.name());
  }
}
