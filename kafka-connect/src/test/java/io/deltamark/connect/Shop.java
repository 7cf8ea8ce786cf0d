package io.deltamark.connect;

import io.deltamark.capture.Installer;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.Database;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.sandbox.postgresql.PostgresqlServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A database of a test's own, on one shared server. */
final class Shop {
  static final PostgresqlServer SERVER =
      PostgresqlServer.launch(Map.of("fsync", "off", "wal_writer_delay", "5ms"));
  private static final AtomicInteger SERIAL = new AtomicInteger();

  final String name = "shop" + SERIAL.incrementAndGet();
  final Database database = Database.at(SERVER.url(name));

  Shop(String... statements) {
    try (Session admin = Session.open(Database.at(SERVER.url(PostgresqlServer.ADMIN_DATABASE)))) {
      admin.execute(Sql.of("CREATE DATABASE " + name));
    }
    run(statements);
  }

  void run(String... statements) {
    try (Session session = Session.open(database)) {
      Stream.of(statements).forEach(sql -> session.execute(Sql.of(sql)));
    }
  }

  List<String> column(String query) {
    try (Session session = Session.open(database)) {
      return session.list(Sql.of(query), row -> row.getString(1));
    }
  }

  void install(String tables) {
    Installer.of(database).install(CaptureRules.of(tables));
  }

  /** A connector's configuration, followed by more names and values. */
  Map<String, String> settings(String... more) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "name",
                name,
                "connector.class",
                "io.deltamark.connect.DeltamarkSourceConnector",
                "connection.url",
                SERVER.url(name),
                "topic.prefix",
                name,
                "poll.interval.ms",
                "100"));
    for (int i = 0; i < more.length; i += 2) {
      settings.put(more[i], more[i + 1]);
    }
    return settings;
  }

  static ConditionFactory soon() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(150))
        .pollInterval(Duration.ofMillis(200));
  }
}
