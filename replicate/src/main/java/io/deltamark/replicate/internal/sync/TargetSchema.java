package io.deltamark.replicate.internal.sync;

import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.catalog.DataOutsideTable;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.extract.PulledTable;
import io.deltamark.replicate.Replacement;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.merge.MergeRunner;
import io.deltamark.replicate.internal.merge.MergeTarget;
import io.deltamark.replicate.internal.value.ColumnNames;
import io.deltamark.replicate.internal.value.RetentionMode;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds or creates the target's table for each of the source's, and keeps its columns in line. */
final class TargetSchema {
  private final EngineSession link;
  private final SyncState state;
  private final String home;
  private final boolean sameEngine;
  private final SyncOptions options;
  private final Map<TableName, TableName> claimedBy = new HashMap<>();
  private final BooleanSupplier isTheSource;
  private boolean rulesChecked;
  private boolean knownApart;

  /** A source table with its target. */
  record Followed(PulledTable source, Table target, SyncedTableState description) {}

  TargetSchema(
      EngineSession link,
      SyncState state,
      String home,
      boolean sameEngine,
      SyncOptions options,
      BooleanSupplier isTheSource) {
    this.isTheSource = isTheSource;
    this.link = link;
    this.state = state;
    this.home = home;
    this.sameEngine = sameEngine;
    this.options = options;
    state
        .all(SyncedTableState.KIND, SyncedTableState::parse)
        .forEach(known -> claimedBy.put(known.target(), known.source()));
  }

  /** Runs any DDL that these tables need. Every refusal comes before the first statement. */
  List<Followed> follow(List<PulledTable> tables) {
    List<TableName> existing =
        tables.stream().allMatch(table -> stored(table).isPresent())
            ? List.of()
            : link.session().dictionary().tables().stream()
                .map(Dictionary.ListedTable::name)
                .toList();
    List<SyncedTableState> descriptions =
        tables.stream()
            .map(table -> stored(table).orElseGet(() -> fresh(table, existing, tables)))
            .toList();
    Map<TableName, Table> targets =
        link.session()
            .dictionary()
            .describe(descriptions.stream().map(SyncedTableState::target).toList());
    List<TableName> whole =
        IntStream.range(0, tables.size())
            .filter(i -> tables.get(i).resetCause().isPresent())
            .mapToObj(i -> descriptions.get(i).target())
            .toList();
    if (!whole.isEmpty()) {
      link.writer()
          .requireCapacity(
              whole, (int) whole.stream().filter(table -> !targets.containsKey(table)).count());
    }
    List<TableEvolution> work =
        IntStream.range(0, tables.size())
            .mapToObj(
                i ->
                    new TableEvolution(
                        link,
                        state,
                        options,
                        sameEngine,
                        tables.get(i),
                        descriptions.get(i),
                        targets.get(descriptions.get(i).target())))
            .toList();
    work.forEach(TableEvolution::requirePossible);
    return work.stream().map(TableEvolution::run).toList();
  }

  private Optional<SyncedTableState> stored(PulledTable table) {
    return state.parsed(
        SyncState.item(SyncedTableState.KIND, table.name()), SyncedTableState::parse);
  }

  private SyncedTableState fresh(
      PulledTable table, List<TableName> existing, List<PulledTable> siblings) {
    boolean keepsSchema = options.schema().isEmpty() && sameEngine && link.writer().keepsSchemas();
    TableName exact =
        new TableName(keepsSchema ? table.name().schema() : home, table.name().name());
    // Databases fold names differently, so ORDERS from one is the orders of another.
    List<TableName> anyCase =
        sameEngine || existing.contains(exact)
            ? List.of()
            : existing.stream()
                .filter(
                    other ->
                        other.schema().equals(exact.schema())
                            && other.name().equalsIgnoreCase(exact.name())
                            && claimedBy.getOrDefault(other, table.name()).equals(table.name()))
                .filter(
                    other ->
                        siblings.stream()
                            .noneMatch(sibling -> sibling.name().name().equals(other.name())))
                .toList();
    TableName target = anyCase.size() == 1 ? anyCase.get(0) : exact;
    if (sameEngine && target.equals(table.name()) && existing.contains(target) && !knownApart) {
      if (isTheSource.getAsBoolean()) {
        throw new RefusedException(
            target, "it would be its own target", "Name another --target or --target-schema");
      }
      knownApart = true;
    }
    TableName rival = claimedBy.putIfAbsent(target, table.name());
    if (rival != null && !rival.equals(table.name())) {
      throw new RefusedException(
          table.name(),
          "it would go to " + target + ", as " + rival + " does",
          "Sync each schema to a --target-schema of its own");
    }
    return new SyncedTableState(
        table.name(),
        target,
        options.isHistory(),
        options.deletes(),
        SyncedTableState.Status.NEW,
        table.key(),
        List.of());
  }

  /** Says once which rules match no column, as after a typing error. */
  void checkRules(List<PulledTable> tables) {
    if (!rulesChecked) {
      rulesChecked = true;
      Stream.concat(
              options.untracked().stream(),
              options.replacements().stream().map(Replacement::columns))
          .filter(
              selector ->
                  tables.stream()
                      .noneMatch(
                          table ->
                              table.columns().stream()
                                  .anyMatch(
                                      column -> selector.matches(table.name(), column.name()))))
          .forEach(
              selector ->
                  options
                      .notices()
                      .accept(
                          "Warning: "
                              + selector
                              + " matches no column of the tables that are synced."));
    }
  }

  MergeTarget destination(Followed table) {
    PulledTable source = table.source();
    MergeWriter.Constraints constraints = link.writer().constraints(table.target().name());
    Set<String> generated = constraints.generated();
    TableName name = table.target().name();
    DataOutsideTable outside = link.session().dictionary().dataOutside(name);
    Map<String, Column> columns = new LinkedHashMap<>();
    Map<String, Replacement> rules = new HashMap<>();
    Set<String> untracked = new LinkedHashSet<>();
    for (Column column : source.columns()) {
      Column target =
          ColumnNames.match(table.target().columns(), column.name(), source.columns())
              .orElseThrow();
      boolean inKey = source.key().contains(column.name());
      if (!generated.contains(target.name())) {
        columns.put(column.name(), target);
      } else if (inKey) {
        throw new RefusedException(
            table.target().name(),
            "key column " + target.name() + " is generated",
            "Make it a plain column");
      }
      Replacement.among(options.replacements(), source.name(), column.name())
          .ifPresent(rule -> rules.put(column.name(), rule));
      if (!inKey
          && options.untracked().stream()
              .anyMatch(selector -> selector.matches(source.name(), column.name()))) {
        untracked.add(column.name());
      }
    }
    return new MergeTarget(
        source.name().toString(),
        table.target(),
        // A table that routes its inserts keeps the mirrored rows in its children.
        outside.routesInserts()
            ? link.dialect().table(name)
            : outside.ownRows(link.dialect(), name),
        constraints.insertOnly(),
        columns,
        source.key(),
        new RetentionMode(options.isHistory(), options.deletes(), options.isHistory()),
        untracked,
        rules,
        sameEngine);
  }

  /**
   * The foreign keys that the database will check for these tables. Turns cascades off for the
   * transaction, or refuses them.
   */
  Map<TableName, List<Dictionary.ForeignKey>> foreignKeysInForce(Collection<TableName> tables) {
    Map<TableName, List<Dictionary.ForeignKey>> keys = new HashMap<>();
    if (link.writer().enforcesForeignKeys()) {
      tables.forEach(table -> keys.put(table, MergeRunner.foreignKeys(link, table)));
    }
    Optional<Dictionary.ForeignKey> cascade =
        keys.values().stream()
            .flatMap(List::stream)
            .filter(key -> key.cascades() && keys.containsKey(key.parent()))
            .findFirst();
    if (cascade.isEmpty()) {
      return keys;
    }
    if (link.writer().suspendForeignKeys()) {
      return Map.of();
    }
    throw new RefusedException(
        cascade.get().child(),
        "its foreign key "
            + cascade.get().name()
            + " cascades in the target, and would remove rows that no pull sends again",
        "Make it NO ACTION, or on PostgreSQL sync as a user who may set session_replication_role");
  }
}
