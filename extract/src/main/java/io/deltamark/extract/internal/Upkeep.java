package io.deltamark.extract.internal;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Backoff;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Registry;
import io.deltamark.core.internal.Session;
import io.deltamark.core.internal.TableMatcher;
import io.deltamark.extract.Lag;
import io.deltamark.extract.Purged;
import io.deltamark.extract.Status;
import io.deltamark.extract.Watermark;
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

/** Status, consumers and purge: what keeps the audit tables from growing for ever. */
public final class Upkeep {
  private final Session session;
  private final Registry registry;
  private final SourceReader reader;
  private final Consumers consumers;
  private final SortedMap<TableName, Capture> captures;

  public Upkeep(Session session, Registry registry) {
    this.session = session;
    this.registry = registry;
    this.reader = SourceReader.of(session, registry);
    this.consumers = new Consumers(session, registry);
    this.captures = Registry.current(registry.captures());
  }

  /** Returns the consumer's new token. */
  public long ack(String consumer, Watermark watermark) {
    String name = Consumers.checkName(consumer);
    Map<TableName, Mark> marks = new TreeMap<>(watermark.marks());
    marks.keySet().removeIf(table -> driver(table).isEmpty());
    if (marks.isEmpty()) {
      throw new RefusedException(
          "watermark",
          "it has no table with audit rows in this database",
          "Pass one from a pull of this database");
    }
    // A watermark from elsewhere would let purge take rows that the consumer has not read.
    SortedMap<TableName, String> stale =
        Backoff.forLocks().throughContention(session, () -> whyStale(marks));
    if (!stale.isEmpty()) {
      throw Health.outdated(stale);
    }
    return consumers.record(
        name, marks, Set.of(), consumers.nextToken(name, session.dictionary().now()));
  }

  private SortedMap<TableName, String> whyStale(Map<TableName, Mark> marks) {
    SortedMap<TableName, String> stale = new TreeMap<>();
    try (Snapshot snapshot =
        reader.snapshot(
            marks.keySet().stream()
                .map(table -> driver(table).orElseThrow())
                .distinct()
                .toList())) {
      MarkCheck check = new MarkCheck(reader, snapshot, consumers);
      marks.forEach(
          (table, mark) -> {
            Capture capture = requireNonNull(captures.get(table));
            check.whyStale(capture, mark).ifPresent(cause -> stale.put(table, cause));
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
      throw Selection.nothingCaptured(registry);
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
                : readersOf(capture)
                    .mapToLong(Consumers.Position::neededFrom)
                    .min()
                    .orElse(Long.MAX_VALUE);
        long rows = reader.purge(capture, olderThan, below);
        purged.add(new Purged(table, rows, force ? List.of() : holdingBack(capture)));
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
        Health.problems(session, all, session.dictionary().describe(captures.keySet()));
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
              logged ? reader.auditRows(capture, 0) : 0,
              logged ? reader.auditBytes(capture) : 0));
      if (logged) {
        holdingBack(capture)
            .forEach(
                name -> holding.computeIfAbsent(name, n -> new ArrayList<>()).add(capture.table()));
      }
    }
    Lags lags = new Lags(session, registry);
    if (!consumers.active().isEmpty()) {
      lags.know(all.stream().filter(capture -> !problems.containsKey(capture.table())).toList());
    }
    return new Status(tables, consumerStatus(holding, lags));
  }

  private List<Status.ConsumerStatus> consumerStatus(
      Map<String, List<TableName>> holding, Lags lags) {
    List<Status.ConsumerStatus> statuses = new ArrayList<>();
    consumers.active().stream()
        .collect(
            Collectors.groupingBy(Consumers.Position::consumer, TreeMap::new, Collectors.toList()))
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
                              driver(p.table())
                                  .filter(this::hasAuditTable)
                                  .map(log -> reader.auditRows(log, p.neededFrom()))
                                  .orElse(0L))
                      .sum();
              statuses.add(
                  new Status.ConsumerStatus(
                      name,
                      positions.stream().map(Consumers.Position::table).sorted().toList(),
                      lag.age(),
                      needed,
                      holding.getOrDefault(name, List.of()),
                      lag.isUpperBound()));
            });
    return statuses;
  }

  private static Lag lagOf(Consumers.Position position, Lags lags) {
    return position
        .standing()
        .map(standing -> lags.of(position.table(), standing))
        .orElseGet(() -> lags.since(position.pulledAt(), true));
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

  private List<String> holdingBack(Capture capture) {
    OptionalLong least = readersOf(capture).mapToLong(Consumers.Position::neededFrom).min();
    if (least.isEmpty() || reader.auditRows(capture, least.getAsLong()) == 0) {
      return List.of();
    }
    return readersOf(capture)
        .filter(p -> p.neededFrom() == least.getAsLong())
        .map(Consumers.Position::consumer)
        .distinct()
        .sorted()
        .toList();
  }

  /** The consumers' positions that depend on a capture's audit rows: its own and its children's. */
  private Stream<Consumers.Position> readersOf(Capture capture) {
    return consumers.active().stream()
        .filter(
            p -> driver(p.table()).filter(log -> log.name().equals(capture.name())).isPresent());
  }

  /** The capture whose audit rows a pull of this table reads. */
  private Optional<Capture> driver(TableName table) {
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
