package io.deltamark.extract.internal.maintenance;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.selection.TableMatcher;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.Lag;
import io.deltamark.extract.Purged;
import io.deltamark.extract.Status;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.consumer.ConsumerTable;
import io.deltamark.extract.internal.pull.MarkValidator;
import io.deltamark.extract.internal.selection.CaptureHealth;
import io.deltamark.extract.internal.selection.CaptureSelection;
import io.deltamark.extract.internal.source.SourceReader;
import io.deltamark.extract.internal.source.SourceSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Acknowledges, purges and reports status, which together keep the audit tables bounded. */
public final class AuditMaintenance {
  private final Session session;
  private final Registry registry;
  private final SourceReader reader;
  private final ConsumerTable consumers;
  private final SortedMap<TableName, Capture> captures;

  public AuditMaintenance(Session session, Registry registry) {
    this.session = session;
    this.registry = registry;
    this.reader = SourceReader.of(session, registry);
    this.consumers = new ConsumerTable(session, registry);
    this.captures = Registry.currentByTable(registry.captures());
  }

  /** Returns the consumer's new token. */
  public long ack(String consumer, Watermark watermark) {
    String name = ConsumerTable.checkName(consumer);
    Map<TableName, Mark> marks = new TreeMap<>(watermark.marks());
    marks.keySet().removeIf(table -> auditedCapture(table).isEmpty());
    if (marks.isEmpty()) {
      throw new RefusedException(
          "watermark",
          "it has no table with audit rows in this database",
          "Pass one from a pull of this database");
    }
    // The watermark must come from this database, or purge could remove rows that the consumer has
    // not read.
    SortedMap<TableName, String> stale =
        Backoff.forLocks().retryOnContention(session, () -> findStaleCauses(marks));
    if (!stale.isEmpty()) {
      throw CaptureHealth.needsResync(stale);
    }
    return consumers.recordHold(
        name, marks, Set.of(), consumers.nextToken(name, session.dictionary().serverTime()));
  }

  private SortedMap<TableName, String> findStaleCauses(Map<TableName, Mark> marks) {
    SortedMap<TableName, String> stale = new TreeMap<>();
    try (SourceSnapshot snapshot =
        reader.openSnapshot(
            marks.keySet().stream()
                .map(table -> auditedCapture(table).orElseThrow())
                .distinct()
                .toList())) {
      MarkValidator check = new MarkValidator(reader, snapshot, consumers);
      marks.forEach(
          (table, mark) -> {
            Capture capture = requireNonNull(captures.get(table));
            check.findStaleCause(capture, mark).ifPresent(cause -> stale.put(table, cause));
          });
    }
    return stale;
  }

  public boolean dropConsumer(String consumer) {
    if (captures.isEmpty() || !consumers.drop(consumer.strip())) {
      throw new RefusedException(
          "consumer " + consumer, "there is none of this name", "`deltamark status` lists them");
    }
    return true;
  }

  public SortedMap<TableName, CaptureMode> captured(TableSelector tables) {
    if (captures.isEmpty()) {
      throw CaptureSelection.nothingCaptured(registry);
    }
    SortedMap<TableName, CaptureMode> modes = new TreeMap<>();
    TableMatcher.of(
            session.dialect(),
            session.dictionary().searchPath(),
            captures.keySet(),
            "captured table")
        .select(tables)
        .forEach(table -> modes.put(table, requireNonNull(captures.get(table)).mode().id()));
    return modes;
  }

  public SortedSet<TableName> uncaptured(TableSelector tables) {
    SortedSet<TableName> matching = TableMatcher.ofDatabase(session).selectExisting(tables);
    matching.removeAll(captures.keySet());
    return matching;
  }

  public List<Purged> purge(TableSelector tables, Duration olderThan, boolean force) {
    if (olderThan.isNegative()) {
      throw new RefusedException("older-than", "it is negative", "Give zero or more");
    }

    List<Purged> purged = new ArrayList<>();
    for (TableName table : captured(tables).keySet()) {
      Capture capture = requireNonNull(captures.get(table));
      if (capture.hasKeyLog()) {
        long below =
            force
                ? Long.MAX_VALUE
                : positionsNeeding(capture)
                    .mapToLong(ConsumerTable.Entry::neededFrom)
                    .min()
                    .orElse(Long.MAX_VALUE);
        long rows = reader.purge(capture, olderThan, below);
        purged.add(new Purged(table, rows, force ? List.of() : consumersHoldingBack(capture)));
      }
    }
    reader.purgeShared(olderThan);
    return purged;
  }

  public Status status() {
    List<Capture> all = List.copyOf(captures.values());
    if (all.isEmpty()) {
      return new Status(List.of(), List.of());
    }
    Map<TableName, Finding> problems =
        CaptureHealth.findProblems(session, all, session.dictionary().describe(captures.keySet()));
    List<Status.TableStatus> tables = new ArrayList<>();
    Map<String, List<TableName>> holding = new HashMap<>();
    for (Capture capture : all) {
      boolean logged = hasAuditTable(capture);
      tables.add(
          new Status.TableStatus(
              capture.table(),
              capture.mode().id(),
              capture.state() == Capture.State.PAUSED,
              Optional.ofNullable(problems.get(capture.table())),
              logged ? reader.countAuditRows(capture, 0) : 0,
              logged ? reader.auditBytes(capture) : 0));
      if (logged) {
        consumersHoldingBack(capture)
            .forEach(
                name -> holding.computeIfAbsent(name, n -> new ArrayList<>()).add(capture.table()));
      }
    }
    LagCalculator lags = new LagCalculator(session, registry);
    if (!consumers.activePositions().isEmpty()) {
      lags.loadCaptures(
          all.stream().filter(capture -> !problems.containsKey(capture.table())).toList());
    }
    return new Status(tables, consumerStatus(holding, lags));
  }

  private List<Status.ConsumerStatus> consumerStatus(
      Map<String, List<TableName>> holding, LagCalculator lags) {
    List<Status.ConsumerStatus> statuses = new ArrayList<>();
    consumers.activePositions().stream()
        .collect(
            Collectors.groupingBy(ConsumerTable.Entry::consumer, TreeMap::new, Collectors.toList()))
        .forEach(
            (name, positions) -> {
              Lag lag =
                  positions.stream()
                      .filter(p -> captures.containsKey(p.table()))
                      .map(p -> lagOf(p, lags))
                      .reduce(Lag.NONE, Lag::max);
              long needed =
                  positions.stream()
                      .mapToLong(
                          p ->
                              auditedCapture(p.table())
                                  .filter(this::hasAuditTable)
                                  .map(log -> reader.countAuditRows(log, p.neededFrom()))
                                  .orElse(0L))
                      .sum();
              statuses.add(
                  new Status.ConsumerStatus(
                      name,
                      positions.stream().map(ConsumerTable.Entry::table).sorted().toList(),
                      lag.age(),
                      needed,
                      holding.getOrDefault(name, List.of()),
                      lag.isUpperBound()));
            });
    return statuses;
  }

  private static Lag lagOf(ConsumerTable.Entry position, LagCalculator lags) {
    return position
        .committed()
        .map(standing -> lags.lagOf(position.table(), standing))
        .orElseGet(() -> lags.lagSince(position.pulledAt(), true));
  }

  /** Which of clock mode's two protections this user has. */
  public Finding clockProtection() {
    return reader.seesOpenTransactions()
        ? Finding.note(
            "clock mode",
            "this user sees open transactions, so pulls are held back by those as well as by --overlap")
        : Finding.warning(
            "clock mode",
            "this user cannot see others' open transactions, so only --overlap protects late commits",
            "Choose an --overlap above the longest transaction, or grant the right that the database's page in the manual names");
  }

  private List<String> consumersHoldingBack(Capture capture) {
    OptionalLong least = positionsNeeding(capture).mapToLong(ConsumerTable.Entry::neededFrom).min();
    if (least.isEmpty() || reader.countAuditRows(capture, least.getAsLong()) == 0) {
      return List.of();
    }
    return positionsNeeding(capture)
        .filter(p -> p.neededFrom() == least.getAsLong())
        .map(ConsumerTable.Entry::consumer)
        .distinct()
        .sorted()
        .toList();
  }

  /** The consumers' positions that depend on a capture's audit rows: its own and its children's. */
  private Stream<ConsumerTable.Entry> positionsNeeding(Capture capture) {
    return consumers.activePositions().stream()
        .filter(
            p ->
                auditedCapture(p.table())
                    .filter(log -> log.name().equals(capture.name()))
                    .isPresent());
  }

  /** The capture whose audit rows a pull of this table reads. */
  private Optional<Capture> auditedCapture(TableName table) {
    return Optional.ofNullable(captures.get(table))
        .map(
            capture ->
                capture.mode().readsThroughParent()
                    ? captures.get(capture.parent(session.dialect()))
                    : capture)
        .filter(Capture::hasKeyLog);
  }

  private boolean hasAuditTable(Capture capture) {
    return capture.hasKeyLog() && session.dictionary().exists(capture.keyLog(session.dialect()));
  }
}
