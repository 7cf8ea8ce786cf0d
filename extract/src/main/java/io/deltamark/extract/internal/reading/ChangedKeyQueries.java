package io.deltamark.extract.internal.reading;

import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.selection.CapturedTable;
import io.deltamark.extract.internal.source.QuerySyntax;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The SQL that says which keys of one table may have changed since a mark. */
final class ChangedKeyQueries {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private final Dialect dialect;
  private final QuerySyntax syntax;
  private final CapturedTable subject;
  private final Mark since;
  private final List<Column> key;

  ChangedKeyQueries(Dialect dialect, QuerySyntax syntax, CapturedTable subject, Mark since) {
    this.dialect = dialect;
    this.syntax = syntax;
    this.subject = subject;
    this.since = since;
    this.key = subject.key();
  }

  /** A candidate's key column. The prefix keeps it apart from names in a user's condition. */
  static Sql keyColumn(int index) {
    return Sql.of("dm_%s", ReservedNames.keyLogColumn(index));
  }

  /** Disjoint conditions on {@code t} for the rows whose own stamp says that they changed. */
  List<Sql> stamped() {
    Capture capture = subject.capture();
    if (capture.mode().readsByTime()) {
      return List.of(writtenSinceClock());
    }
    List<Sql> ranges =
        capture.mode().readsByWriter() ? syntax.stampedSince(capture, since.position()) : List.of();
    // With no index each condition would be a scan of its own.
    return ranges.size() < 2 || capture.options().indexed()
        ? ranges
        : List.of(Sql.of("(%s)", Sql.join(" OR ", ranges, range -> Sql.of("(%s)", range))));
  }

  private Sql writtenSinceClock() {
    CaptureOptions options = subject.capture().options();
    Column column =
        options
            .column()
            .map(subject.table()::column)
            .orElseGet(() -> syntax.ownTimeColumn(dialect.foldCase(ReservedNames.MODIFIED_AT)));
    Instant from =
        Instant.ofEpochSecond(
            Math.floorDiv(since.clock(), MICROS_PER_SECOND),
            Math.floorMod(since.clock(), MICROS_PER_SECOND) * 1000);
    ZoneId zone =
        column.type().kind() == ColumnType.Kind.TIMESTAMP_TZ
            ? ZoneOffset.UTC
            : options.columnZone();
    // When the clocks go back, later rows have an earlier local time.
    ZoneOffset offset =
        Collections.max(
            List.of(
                zone.getRules().getOffset(from),
                zone.getRules().getOffset(from.plus(Duration.ofHours(3)))));
    LocalDateTime local = LocalDateTime.ofInstant(from, offset);
    // A column with few fraction digits may have cut them off.
    int digits = Math.max(0, Math.min(9, column.type().precision()));
    int unit = BigInteger.TEN.pow(9 - digits).intValueExact();
    return Sql.of(
        "t.%s >= %s",
        dialect.identifier(column.name()),
        syntax.timeValue(column, local.minusNanos(local.get(ChronoField.NANO_OF_SECOND) % unit)));
  }

  /** Queries that find a row if the key log has any since the mark. */
  List<Sql> logProbes() {
    return logRanges(false).stream()
        .map(range -> Sql.of("SELECT 1 FROM %s l WHERE %s", keyLog(), range))
        .toList();
  }

  /** The logged keys, with repeats, as {@code dm_k1.., dm_at}. */
  Sql logged(boolean onlyGone) {
    Sql keys =
        Sql.join(
            ", ",
            key.size(),
            i -> Sql.of("%s AS %s", syntax.loggedKey(subject.capture(), key, i), keyColumn(i)));
    return Sql.join(
        "\nUNION ALL\n",
        logRanges(onlyGone),
        range ->
            Sql.of("SELECT %s, l.logged_at AS dm_at FROM %s l WHERE %s", keys, keyLog(), range));
  }

  /** The logged keys and those of stamped rows, with repeats, as {@code dm_k1..}. */
  Sql all() {
    List<Sql> parts = new ArrayList<>();
    parts.add(
        Sql.of(
            "SELECT %s FROM (%s) g",
            Sql.join(", ", key.size(), ChangedKeyQueries::keyColumn), logged(false)));
    Sql keys = Sql.join(", ", key, column -> Sql.of("t.%s", dialect.identifier(column.name())));
    stamped()
        .forEach(
            range ->
                parts.add(
                    Sql.of(
                        "SELECT %s FROM %s t WHERE %s",
                        keys, syntax.table(subject.name()), range)));
    return Sql.join("\nUNION ALL\n", parts);
  }

  /** The distinct keys of a source of candidates, told apart by their bytes. */
  Sql distinctBytes(Sql source) {
    List<Sql> columns = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      Sql reference = Sql.of("s.%s", keyColumn(i));
      Sql alias = Sql.of("dm_b" + (i + 1));
      columns.add(reference);
      syntax
          .byteExactExpression(key.get(i), reference)
          .ifPresent(bytes -> columns.add(Sql.of("%s AS %s", bytes, alias)));
    }
    return Sql.of("SELECT DISTINCT %s FROM (%s) s", Sql.join(", ", columns), source);
  }

  private List<Sql> logRanges(boolean onlyGone) {
    return syntax.loggedSince(since.position()).stream()
        .map(range -> onlyGone ? Sql.of("%s AND %s", range, syntax.deletedKeyCondition()) : range)
        .toList();
  }

  private Sql keyLog() {
    return subject.capture().quotedKeyLog(dialect);
  }
}
