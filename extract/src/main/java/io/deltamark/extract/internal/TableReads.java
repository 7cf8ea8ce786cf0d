package io.deltamark.extract.internal;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.OwnNames;
import io.deltamark.core.internal.Sql;
import io.deltamark.extract.Change;
import io.deltamark.extract.PulledTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the queries that give one table's changes. Candidates only say which keys may have
 * changed; the table says what is true. No row is read twice.
 */
final class TableReads {
  private final Dialect dialect;
  private final QuerySyntax syntax;
  private final CapturedTable subject;
  private final PulledTable pulled;
  private final boolean keysOnly;
  private final List<Column> key;
  private final boolean indexedKey;
  private final List<PlannedRead> reads = new ArrayList<>();

  /** The conditions whose rows an earlier query has sent. */
  private final List<Sql> sent = new ArrayList<>();

  TableReads(
      Dialect dialect,
      QuerySyntax syntax,
      CapturedTable subject,
      PulledTable pulled,
      boolean keysOnly) {
    this.dialect = dialect;
    this.syntax = syntax;
    this.subject = subject;
    this.pulled = pulled;
    this.key = subject.key();
    this.keysOnly = keysOnly && !key.isEmpty();
    this.indexedKey = Set.copyOf(subject.table().key()).equals(Set.copyOf(subject.capture().key()));
  }

  Sql liveRows() {
    return Sql.of(
        "(%s)", rowsWhere(Sql.join(", ", pulled.columns(), this::column), unsentLiveRows()));
  }

  List<PlannedRead> whole() {
    add(Read.reset(pulled));
    upsertWhere(Sql.EMPTY, List.of(), true);
    return reads;
  }

  /**
   * The rows of one chunk.
   *
   * @param ranges disjoint conditions, each of which an index can serve
   * @param filled if any columns are named, only the rows with a value in one of them
   */
  List<Read> within(List<Sql> ranges, List<String> filled) {
    return ranges.stream()
        .map(
            range -> {
              List<Sql> conditions = unsentLiveRows();
              conditions.add(range);
              if (!filled.isEmpty()) {
                conditions.add(anyFilled(filled));
              }
              return upsertAll(conditions, false);
            })
        .toList();
  }

  List<PlannedRead> since(Mark mark, ShapeChange change) {
    Candidates candidates = new Candidates(dialect, syntax, subject.driver(), mark);
    if (subject.parent() != null) {
      clearChildren(candidates);
      upsertAdditions(change);
      upsertChildren(candidates);
      return reads;
    }
    boolean logged = subject.capture().hasKeyLog();
    List<Sql> stamped = candidates.stamped();
    List<Sql> logProbes = logged ? candidates.logProbes() : List.of();
    if (logged) {
      reads.add(new PlannedRead(logProbes, () -> deleteLogged(candidates, stamped)));
    }
    softDeleted()
        .ifPresent(
            deleted -> stamped.forEach(range -> deleteWhere(Sql.of("%s AND %s", range, deleted))));
    upsertAdditions(change);
    for (Sql range : stamped) {
      // With no index, a probe would cost as much as the query.
      boolean probe =
          subject.capture().mode().readsByWriter() && subject.capture().options().indexed();
      upsertWhere(
          range,
          probe ? List.of(Sql.of("SELECT 1 FROM %s t WHERE %s", table(), range)) : List.of(),
          false);
    }
    if (logged) {
      reads.add(new PlannedRead(logProbes, () -> upsertLogged(candidates)));
    }
    return reads;
  }

  private Read deleteLogged(Candidates candidates, List<Sql> stamped) {
    List<Sql> exists = new ArrayList<>(List.of(sameKey(key), syntax.scope(subject.name())));
    for (int i = 0; i < key.size(); i++) {
      Sql logged = Sql.of("c.dm_b" + (i + 1));
      syntax
          .bytes(key.get(i), column(key.get(i)))
          .ifPresent(bytes -> exists.add(Sql.of("%s = %s", bytes, logged)));
    }
    // A row flagged as deleted counts as gone, unless the query for such rows finds it.
    softDeleted()
        .ifPresent(
            deleted -> exists.add(Sql.of("(%s OR %s)", not(deleted), Sql.join(" OR ", stamped))));
    Sql query =
        syntax
            .template("deleted-keys")
            .with("values", candidateValues(key))
            .with("candidates", candidates.distinctBytes(candidates.logged(true)))
            .with("table", table())
            .with("match", and(exists))
            .render();
    return keys(Change.Operation.DELETE, query, key);
  }

  private void deleteWhere(Sql condition) {
    add(
        keys(
            Change.Operation.DELETE,
            rowsWhere(values(key), List.of(condition, syntax.scope(subject.name()))),
            key));
  }

  private void clearChildren(Candidates candidates) {
    List<Column> parentKey = subject.driver().key();
    List<Column> link = link();
    List<Column> named =
        IntStream.range(0, link.size())
            .mapToObj(
                i ->
                    new Column(
                        link.get(i).name(),
                        parentKey.get(i).type(),
                        parentKey.get(i).declaredType(),
                        false,
                        ""))
            .toList();
    Sql query =
        Sql.of(
            "SELECT %s FROM (%s) c",
            candidateValues(parentKey), candidates.distinctBytes(candidates.all()));
    add(keys(Change.Operation.CLEAR, query, named));
  }

  private void upsertAdditions(ShapeChange change) {
    if (!change.addedColumns().isEmpty()) {
      upsertWhere(anyFilled(change.addedColumns()), List.of(), true);
    }
    for (String partition : change.addedPartitions()) {
      upsertWhere(
          syntax.inPartition(subject.table(), subject.capture().key(), partition), List.of(), true);
    }
  }

  private Sql anyFilled(List<String> columns) {
    return Sql.of(
        "(%s)",
        Sql.join(" OR ", columns, name -> Sql.of("t.%s IS NOT NULL", dialect.identifier(name))));
  }

  private void upsertWhere(Sql condition, List<Sql> probes, boolean beyondLog) {
    List<Sql> conditions = unsentLiveRows();
    conditions.add(0, condition);
    reads.add(new PlannedRead(probes, () -> upsertAll(conditions, beyondLog)));
    sent.add(condition);
  }

  private Read upsertAll(List<Sql> conditions, boolean beyondLog) {
    Optional<Column> time = stampTime();
    Sql query =
        rowsWhere(rowValues(time.map(column -> syntax.value(column, column(column)))), conditions);
    return rows(query, time, false, beyondLog);
  }

  private Read upsertLogged(Candidates candidates) {
    Column time = syntax.ownTime("dm_at");
    Sql keys = Sql.join(", ", key.size(), i -> Sql.of("s.%s", Candidates.keyColumn(i)));
    Sql distinct =
        Sql.of(
            "SELECT %s, MAX(s.dm_at) AS dm_at FROM (%s) s GROUP BY %s",
            keys, candidates.logged(false), keys);
    Sql query =
        rowsOfCandidates(
            rowValues(Optional.of(syntax.value(time, Sql.of("c.dm_at")))), distinct, key);
    return rows(query, Optional.of(time), indexedKey, false);
  }

  private void upsertChildren(Candidates candidates) {
    Sql keys = Sql.join(", ", link().size(), i -> Sql.of("s.%s", Candidates.keyColumn(i)));
    Sql distinct = Sql.of("SELECT DISTINCT %s FROM (%s) s", keys, candidates.all());
    add(
        rows(
            rowsOfCandidates(rowValues(Optional.empty()), distinct, link()),
            Optional.empty(),
            false,
            false));
  }

  private Sql rowsWhere(Sql values, List<Sql> conditions) {
    return syntax
        .template("rows")
        .with("values", values)
        .with("table", table())
        .with("where", where(conditions))
        .render();
  }

  private Sql rowsOfCandidates(Sql values, Sql candidates, List<Column> columns) {
    return syntax
        .template("rows-of-candidates")
        .with("values", values)
        .with("candidates", candidates)
        .with("table", table())
        .with("match", sameKey(columns))
        .with("where", where(unsentLiveRows()))
        .render();
  }

  private void add(Read read) {
    reads.add(new PlannedRead(List.of(), () -> read));
  }

  private Read keys(Change.Operation operation, Sql query, List<Column> columns) {
    return new Read(
        pulled,
        operation,
        query,
        columns,
        IntStream.range(0, columns.size()).boxed().toList(),
        0,
        false,
        indexedKey && operation == Change.Operation.DELETE,
        false);
  }

  private Read rows(Sql query, Optional<Column> time, boolean indexedLookups, boolean beyondLog) {
    List<Column> columns = new ArrayList<>(rowColumns());
    List<Integer> keyIndexes = key.stream().map(columns::indexOf).toList();
    int width = keysOnly ? 0 : columns.size();
    time.ifPresent(columns::add);
    return new Read(
        pulled,
        Change.Operation.UPSERT,
        query,
        columns,
        keyIndexes,
        width,
        time.isPresent(),
        indexedLookups,
        beyondLog);
  }

  private List<Sql> unsentLiveRows() {
    List<Sql> conditions = new ArrayList<>(List.of(syntax.scope(subject.name())));
    sent.forEach(condition -> conditions.add(not(condition)));
    softDeleted().ifPresent(deleted -> conditions.add(not(deleted)));
    return conditions;
  }

  private Optional<Column> stampTime() {
    String own = dialect.fold(OwnNames.MODIFIED_AT);
    if (subject.capture().has(own)) {
      return Optional.of(syntax.ownTime(own));
    }
    return subject
        .capture()
        .options()
        .column()
        .map(subject.table()::column)
        .filter(column -> column.type().kind() == ColumnType.Kind.TIMESTAMP_TZ);
  }

  private Optional<Sql> softDeleted() {
    return subject
        .capture()
        .options()
        .deletedWhen()
        .map(condition -> Sql.of("(%s\n)", Sql.of(condition)));
  }

  private List<Column> link() {
    return subject.capture().options().parentColumns().stream()
        .map(subject.table()::column)
        .toList();
  }

  private List<Column> rowColumns() {
    return keysOnly ? key : pulled.columns();
  }

  private Sql rowValues(Optional<Sql> time) {
    return Sql.join(", ", Stream.concat(Stream.of(values(rowColumns())), time.stream()).toList());
  }

  private Sql values(List<Column> columns) {
    return Sql.join(", ", columns, column -> syntax.value(column, column(column)));
  }

  private Sql candidateValues(List<Column> columns) {
    return Sql.join(", ", columns.size(), i -> syntax.value(columns.get(i), candidate(i)));
  }

  private Sql sameKey(List<Column> columns) {
    return Sql.join(
        " AND ",
        columns.size(),
        i -> syntax.equal(subject.name(), columns.get(i), column(columns.get(i)), candidate(i)));
  }

  private Sql table() {
    return syntax.table(subject.name());
  }

  private Sql column(Column column) {
    return Sql.of("t.%s", dialect.identifier(column.name()));
  }

  private static Sql candidate(int index) {
    return Sql.of("c.%s", Candidates.keyColumn(index));
  }

  /** Unlike NOT, true for a condition that is NULL. */
  private static Sql not(Sql condition) {
    return Sql.of("CASE WHEN %s THEN 1 ELSE 0 END = 0", condition);
  }

  private static Sql and(List<Sql> conditions) {
    return Sql.and(conditions.toArray(Sql[]::new));
  }

  private static Sql where(List<Sql> conditions) {
    return Sql.where(and(conditions));
  }
}
