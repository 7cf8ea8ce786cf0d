package io.deltamark.contract.replicate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.contract.TestDatabase;
import io.deltamark.core.Database;
import io.deltamark.core.Row;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Diff;
import io.deltamark.replicate.DiffOptions;
import io.deltamark.replicate.Differences;
import io.deltamark.replicate.Side;
import io.deltamark.replicate.internal.diff.ColumnPair;
import io.deltamark.replicate.internal.diff.ColumnPairing;
import io.deltamark.replicate.internal.diff.DiffRelation;
import io.deltamark.replicate.internal.diff.SortedDifferences;
import io.deltamark.replicate.internal.diff.TableComparison;
import io.deltamark.replicate.internal.engine.EngineSession;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables on every pair of engines, against a diff in memory. */
class DiffPropertyTest {
  private static final long SEED = 8;
  private static final int TABLES = 8;

  /**
   * A type with values that are easily taken for each other, and that every engine spells alike.
   */
  private record Domain(String left, String right, List<String> values) {}

  private static final List<Domain> DOMAINS =
      List.of(
          new Domain("int", "bigint", List.of("-32749", "-1", "0", "1", "9", "10", "32749")),
          new Domain("decimal(9,2)", "decimal(12,4)", List.of("-0.25", "0", "0.5", "5", "50")),
          new Domain(
              "varchar(9)",
              "varchar(20)",
              List.of("a-c", "ab", "B", "_z", "10", "é", "", "x,y", "NULL", "-1")),
          new Domain("date", "date", List.of("1969-12-31", "2026-01-05", "9999-12-31")),
          new Domain(
              "TIMESTAMP",
              "TIMESTAMP",
              List.of("2026-01-05T09:30:00", "2026-01-05T09:30:00.5", "2026-01-05T09:30:10")));
  private static final List<Domain> OTHERS =
      List.of(
          new Domain("bigint", "bigint", List.of("1", "4294967296", "0", "-1")),
          new Domain("text", "text", List.of("a", "A", "a ", "á", "", ",", "1,a")),
          new Domain("varchar(9)", "varchar(9)", List.of("a", "A", "a ", "", ",", "1,a", "-1")),
          new Domain(
              "double precision",
              "double precision",
              List.of(
                  "0.1",
                  "0.3",
                  "0.30000000000000004",
                  "100000000000000000000",
                  plain("5.3005427648003914e-210"),
                  plain("5.300542764800391e-210"))));

  @ParameterizedTest
  @MethodSource("io.deltamark.contract.replicate.Engine#pairs")
  void diffAgreesWithOneInMemoryAndConvergeLeavesNoDifference(Engine one, Engine other) {
    Random random = new Random(SEED + Objects.hash(one.name(), other.name()));
    try (TestDatabase left = one.open();
        TestDatabase right = other.open()) {
      for (int n = 0; n < TABLES; n++) {
        check(random, n, new Place(one, left), new Place(other, right));
        if (one == other) {
          Place same = new Place(one, left);
          check(random, TABLES + n, same, same);
        }
      }
    }
  }

  private record Place(Engine engine, TestDatabase db, Database database) {
    Place(Engine engine, TestDatabase db) {
      this(engine, db, db.database());
    }

    Side fill(String name, List<String> types, int keyWidth, List<List<String>> rows) {
      String key = IntStream.range(0, keyWidth).mapToObj(i -> "c" + i).collect(joining(", "));
      db.run(
          "CREATE TABLE "
              + name
              + " ("
              + IntStream.range(0, types.size())
                  .mapToObj(
                      i ->
                          "c"
                              + i
                              + " "
                              + types
                                  .get(i)
                                  .replace(
                                      "TIMESTAMP",
                                      engine == Engine.POSTGRESQL ? "timestamp" : "datetime(6)"))
                  .collect(joining(", "))
              + (key.isEmpty() ? ")" : ", PRIMARY KEY (" + key + "))"));
      if (!rows.isEmpty()) {
        db.run(
            "INSERT INTO "
                + name
                + " VALUES "
                + rows.stream()
                    .map(
                        row ->
                            row.stream()
                                .map(value -> value == null ? "NULL" : "'" + value + "'")
                                .collect(joining(", ", "(", ")")))
                    .collect(joining(", ")));
      }
      return Side.of(database, name);
    }
  }

  private static void check(Random random, int n, Place left, Place right) {
    int keyWidth = n % 3;
    List<Domain> domains = new ArrayList<>();
    for (int i = 0; i < keyWidth + 3; i++) {
      domains.add(any(random, i < keyWidth || random.nextBoolean() ? DOMAINS : OTHERS));
    }
    List<List<String>> ones = rows(random, domains, keyWidth, n % TABLES == 1 ? 0 : 25, List.of());
    List<List<String>> others = rows(random, domains, keyWidth, n % TABLES == 2 ? 0 : 25, ones);
    boolean sameTypes = random.nextBoolean();
    boolean updates = keyWidth > 0 && n % TABLES != 4;
    Side from = left.fill("l" + n, domains.stream().map(Domain::left).toList(), keyWidth, ones);
    Side to =
        right.fill(
            "r" + n,
            domains.stream().map(domain -> sameTypes ? domain.left() : domain.right()).toList(),
            keyWidth,
            others);
    Diff diff = Diff.of(from, to, DiffOptions.defaults().withUpdates(updates));
    try (Differences found = diff.run()) {
      List<String> lines = new ArrayList<>();
      found.forEach(each -> lines.add(each.status() + " " + values(each.row())));
      assertThat(lines)
          .as("table %d of %s", n, domains)
          .containsExactlyInAnyOrderElementsOf(inMemory(ones, others, updates ? keyWidth : 0));
      found.converge();
    }
    assertThat(DiffContract.lines(diff.run())).as("table %d after converge", n).isEmpty();
    assertThat(right.db().owner().column("SELECT COUNT(*) FROM r" + n))
        .containsExactly(Integer.toString(ones.size()));
  }

  /** Many rows are those of the other side, or differ from one of them in a single value. */
  private static List<List<String>> rows(
      Random random, List<Domain> domains, int keyWidth, int count, List<List<String>> like) {
    Map<Object, List<String>> byKey = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      List<String> model = i < like.size() ? like.get(i) : null;
      int changed = random.nextInt(2 * domains.size());
      List<String> row = new ArrayList<>();
      for (int c = 0; c < domains.size(); c++) {
        row.add(
            model != null && c != changed
                ? model.get(c)
                : c >= keyWidth && random.nextInt(5) == 0
                    ? null
                    : any(random, domains.get(c).values()));
      }
      byKey.put(keyWidth == 0 ? Integer.valueOf(i) : row.subList(0, keyWidth), row);
      if (keyWidth == 0 && random.nextInt(5) == 0) {
        byKey.put(-1 - i, row);
      }
    }
    return List.copyOf(byKey.values());
  }

  private static List<String> inMemory(
      List<List<String>> left, List<List<String>> right, int keyWidth) {
    List<String> lines = new ArrayList<>();
    List<List<String>> unmatched = new ArrayList<>(right);
    for (List<String> row : left) {
      if (!unmatched.remove(row)) {
        lines.add(
            (keyWidth > 0
                        && unmatched.removeIf(
                            other -> other.subList(0, keyWidth).equals(row.subList(0, keyWidth)))
                    ? "UPD "
                    : "NEW ")
                + row);
      }
    }
    unmatched.forEach(row -> lines.add("DEL " + row));
    return lines;
  }

  private static List<String> values(Row row) {
    return IntStream.range(0, row.columns().size())
        .mapToObj(i -> row.value(i) instanceof Number ? plain(row.text(i)) : row.text(i))
        .toList();
  }

  private static String plain(String number) {
    return new BigDecimal(number).stripTrailingZeros().toPlainString();
  }

  private static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @ParameterizedTest
  @MethodSource("io.deltamark.contract.replicate.Engine#pairs")
  void aHashTellsWhereAFieldEndsAndNullFromTextButNotHowANumberIsPrinted(Engine one, Engine other) {
    try (TestDatabase left = one.open();
        TestDatabase right = other.open()) {
      left.run(
          "CREATE TABLE t (id int PRIMARY KEY, a varchar(9), b varchar(9), x decimal(9,2))",
          "INSERT INTO t VALUES (1, 'xy', 'z', 0), (2, NULL, 'q', 0), (3, NULL, 'q', 0), (4, 'm,', 'n', 0), (5, 'q', NULL, 0), (6, 'a', 'b', -0.25), (7, 'a', 'b', 0.5)");
      right.run(
          "CREATE TABLE t (id int PRIMARY KEY, a varchar(9), b varchar(9), x decimal(10,4))",
          "INSERT INTO t VALUES (1, 'x', 'yz', 0), (2, 'NULL', 'q', 0), (3, '', 'q', 0), (4, 'm', ',n', 0), (5, NULL, 'q', 0), (6, 'a', 'b', -0.25), (7, 'a', 'b', 0.5001)");
      assertThat(
              DiffContract.lines(
                  Diff.of(Side.of(left.database(), "t"), Side.of(right.database(), "t")).run()))
          .extracting(line -> line.split(" ")[0])
          .containsExactly("1", "2", "3", "4", "5", "7");
    }
  }

  @ParameterizedTest
  @MethodSource("io.deltamark.contract.replicate.Engine#pairs")
  void equalRowsHashAlikeOnBothSidesAndSoAreNotFetched(Engine one, Engine other) {
    try (TestDatabase left = one.open();
        TestDatabase right = other.open()) {
      List<Domain> domains = Stream.concat(DOMAINS.stream(), OTHERS.stream().limit(3)).toList();
      List<List<String>> rows = rows(new Random(SEED), domains, 3, 60, List.of());
      Side from =
          new Place(one, left).fill("t", domains.stream().map(Domain::left).toList(), 3, rows);
      Side to =
          new Place(other, right)
              .fill(
                  "t",
                  domains.stream().map(one == other ? Domain::left : Domain::right).toList(),
                  3,
                  rows);
      try (EngineSession ones = EngineSession.open(from.database());
          EngineSession others = EngineSession.open(to.database())) {
        TableComparison plain =
            ColumnPairing.of(
                DiffRelation.find(ones, "t", Optional.empty(), Optional.empty()),
                DiffRelation.find(others, "t", Optional.empty(), Optional.empty()),
                DiffOptions.defaults());
        // Any row that is fetched now counts as a difference.
        List<ColumnPair> spoiled = new ArrayList<>(plain.pairs());
        ColumnPair last = spoiled.remove(spoiled.size() - 1);
        spoiled.add(
            new ColumnPair(
                last.left(),
                last.right(),
                last.form(),
                last.notation(),
                Optional.empty(),
                Optional.of(value -> "fetched".getBytes(UTF_8))));
        right.run(
            "DELETE FROM t WHERE c0 = "
                + rows.get(0).get(0)
                + " AND c1 = "
                + rows.get(0).get(1)
                + " AND c2 = '"
                + rows.get(0).get(2)
                + "'");
        Stream.of(ones, others).forEach(link -> link.reader().begin(Optional.empty()));
        try (SortedDifferences found =
            new TableComparison(plain.left(), plain.right(), spoiled, plain.key(), true, true, 1)
                .run(true)) {
          assertThat(found.counts()).isEqualTo(new Counts(1, 0, 0));
        }
      }
    }
  }
}
