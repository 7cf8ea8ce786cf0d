package io.deltamark.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.deltamark.capture.Installer;
import io.deltamark.core.Database;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.sandbox.mysql.MysqlBinaries;
import io.deltamark.sandbox.mysql.MysqlServer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class MariadbTaskTest {
  @Test
  void aTaskLoadsAndFollowsAMariadbTable() throws InterruptedException {
    Optional<MysqlBinaries> binaries = MysqlBinaries.mariadb();
    assumeTrue(
        binaries.isPresent()
            || Boolean.parseBoolean(System.getenv("DELTAMARK_TEST_REQUIRE_SERVERS")),
        "MariaDB is not installed");
    try (MysqlServer server = MysqlServer.launch(binaries.orElseThrow());
        Session session = Session.open(Database.at(server.url("")))) {
      Stream.of(
              "CREATE DATABASE shop",
              "CREATE TABLE shop.t (id INT PRIMARY KEY, v TEXT)",
              "INSERT INTO shop.t VALUES (1, 'a'), (2, 'b')")
          .forEach(sql -> session.execute(Sql.of(sql)));
      Installer.of(Database.at(server.url("shop"))).install("t");
      Map<String, String> settings =
          Map.of(
              "name",
              "shop",
              "connection.url",
              server.url("shop"),
              "topic.prefix",
              "shop",
              "poll.interval.ms",
              "100");

      try (DrivenTask task = new DrivenTask(settings, new ConcurrentHashMap<>())) {
        assertThat(task.load())
            .extracting(SourceRecord::topic)
            .containsExactly("shop.shop.t", "shop.shop.t");
        session.execute(Sql.of("DELETE FROM shop.t WHERE id = 1"));
        assertThat(((Struct) task.changes().get(0).value()).getStruct("before"))
            .hasToString("Struct{id=1}");
      }
    }
  }
}
