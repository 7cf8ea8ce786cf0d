package io.deltamark.bench.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.bench.ObjectsTable;
import io.deltamark.bench.pull.harness.BenchFigure;
import io.deltamark.bench.pull.harness.Measurements;
import io.deltamark.bench.pull.harness.PullFixture;
import io.deltamark.bench.pull.harness.RoundRobin;
import io.deltamark.bench.pull.harness.TimedProcess;
import io.deltamark.core.Database;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.sandbox.Server;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A diff with 100 differences: across two databases against pg_comparator or pt-table-sync, and in
 * one against EXCEPT both ways.
 */
record DiffExperiment(int rows, int rounds, boolean mariadb) implements PullExperiment {
  private static final int DIFFERENCES = 100;
  private static final Path INTERFACES = Path.of("/proc/net/dev");

  @Override
  public String title() {
    return String.format(
        Locale.ROOT, "Diff of %,d rows with %d differences, whole process", rows, DIFFERENCES);
  }

  @Override
  public List<BenchFigure> run(PullFixture lab) throws IOException, InterruptedException {
    String target = lab.recreateTarget();
    fill(lab.session(), "objects", false);
    try (Session other = Session.open(Database.at(target))) {
      fill(other, "objects", true);
    }
    List<Double> moved = new ArrayList<>();
    long tableBytes = tableBytes(lab);
    List<Measurements> across =
        new RoundRobin(0, rounds)
            .run(
                () -> {
                  long before = loopbackBytes();
                  Duration time = diff(lab, "objects", "--target", target);
                  moved.add(100.0 * (loopbackBytes() - before) / tableBytes);
                  return time;
                },
                () -> mariadb ? perconaToolkit(lab) : pgComparator(lab));
    String peer = mariadb ? "pt-table-sync" : "pg_comparator";
    List<BenchFigure> figures =
        new ArrayList<>(
            List.of(
                BenchFigure.time("two databases: deltamark diff", across.get(0)),
                BenchFigure.time("two databases: " + peer, across.get(1)),
                BenchFigure.ratio("two databases: diff / " + peer, across.get(0), across.get(1))
                    .atMost(0.7),
                new BenchFigure(
                        "two databases: bytes on loopback / one table's",
                        new Measurements(moved),
                        BenchFigure.Unit.PERCENT,
                        Optional.empty())
                    .atMost(2)));
    fill(lab.session(), "other", true);
    List<Measurements> within =
        new RoundRobin(0, rounds).run(() -> diff(lab, "other"), () -> except(lab));
    figures.addAll(
        List.of(
            BenchFigure.time("one database: deltamark diff", within.get(0)),
            BenchFigure.time("one database: EXCEPT both ways", within.get(1)),
            BenchFigure.ratio("one database: diff / EXCEPT", within.get(0), within.get(1))
                .atMost(0.4)));
    return figures;
  }

  private void fill(Session session, String name, boolean changed) {
    ObjectsTable table =
        new ObjectsTable(session, new TableName(session.dictionary().searchPath().get(0), name));
    table.create();
    table.fill(1, rows);
    if (changed) {
      session.execute(
          Sql.of(
              "UPDATE " + name + " SET status = 'INVALID' WHERE object_id IN (%s)",
              Sql.join(", ", DIFFERENCES, i -> Sql.number(1 + (long) i * (rows / DIFFERENCES)))));
    }
    session.execute(Sql.of((mariadb ? "ANALYZE TABLE " : "VACUUM (ANALYZE) ") + name));
  }

  private Duration diff(PullFixture lab, String right, String... more)
      throws IOException, InterruptedException {
    return lab.command(
            1,
            Stream.concat(Stream.of("diff", "objects", right, "--format", "jsonl"), Stream.of(more))
                .toArray(String[]::new))
        .time(lines("{\"status\":\"UPD\""));
  }

  private Duration pgComparator(PullFixture lab) throws IOException, InterruptedException {
    for (String database : List.of(lab.databaseName(), PullFixture.TARGET)) {
      try (Session session = Session.open(Database.at(lab.server().url(database)))) {
        session.execute(Sql.of("CREATE EXTENSION IF NOT EXISTS pgcmp"));
      }
    }
    Server server = lab.server();
    String base =
        "pgsql://"
            + server.adminUser()
            + ":"
            + server.adminPassword()
            + "@"
            + Server.HOST
            + ":"
            + server.port()
            + "/";
    return lab.program(
            "pg_comparator",
            new ProcessBuilder(
                "pg_comparator",
                "--checksum-function=ck",
                base + lab.databaseName() + "/objects",
                base + PullFixture.TARGET + "/objects"))
        .time(lines("UPDATE "));
  }

  private Duration perconaToolkit(PullFixture lab) throws IOException, InterruptedException {
    Server server = lab.server();
    String base =
        "h="
            + Server.HOST
            + ",P="
            + server.port()
            + ",u="
            + server.adminUser()
            + ",p="
            + server.adminPassword()
            + ",t=objects,D=";
    return lab.program(
            "pt-table-sync",
            new ProcessBuilder(
                "pt-table-sync",
                "--no-version-check",
                "--print",
                base + lab.databaseName(),
                base + PullFixture.TARGET))
        .expectingExitCode(2)
        .time(lines("UPDATE "));
  }

  private static Duration except(PullFixture lab) {
    long started = System.nanoTime();
    int found =
        lab.session()
            .list(
                Sql.of(
                    "(SELECT * FROM objects EXCEPT SELECT * FROM other) UNION ALL (SELECT * FROM other EXCEPT SELECT * FROM objects)"),
                row -> true)
            .size();
    if (found != 2 * DIFFERENCES) {
      throw new IllegalStateException("EXCEPT gave " + found + " rows");
    }
    return Duration.ofNanos(System.nanoTime() - started);
  }

  private static TimedProcess.OutputCheck lines(String start) {
    return output -> {
      long found =
          new BufferedReader(new InputStreamReader(output, UTF_8))
              .lines()
              .filter(line -> line.startsWith(start))
              .count();
      if (found != DIFFERENCES) {
        throw new IllegalStateException(
            "it found " + found + " of " + DIFFERENCES + " differences");
      }
    };
  }

  private long tableBytes(PullFixture lab) {
    return lab.session()
        .one(
            Sql.of(
                mariadb
                    ? "SELECT data_length FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'objects'"
                    : "SELECT pg_relation_size('objects')"),
            row -> row.getLong(1));
  }

  /** All bytes that have crossed loopback, as Linux counts them. */
  private static long loopbackBytes() throws IOException {
    return Files.readAllLines(INTERFACES).stream()
        .map(String::strip)
        .filter(line -> line.startsWith("lo:"))
        .mapToLong(line -> Long.parseLong(line.substring(3).strip().split("\\s+")[0]))
        .sum();
  }
}
