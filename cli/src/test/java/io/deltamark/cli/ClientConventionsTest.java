package io.deltamark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.sandbox.Server;
import io.deltamark.sandbox.mysql.MysqlBinaries;
import io.deltamark.sandbox.mysql.MysqlServer;
import io.deltamark.sandbox.postgresql.PostgresqlServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins as psql and the MariaDB client take them. */
class ClientConventionsTest extends ShopFixture {
  private final String password = SERVER.adminPassword();
  private final String port = Integer.toString(SERVER.port());

  @Test
  void libpqsVariablesNameTheDatabaseOrFillInAUrl() {
    Map<String, String> all =
        Map.of(
            "PGHOST",
            Server.HOST,
            "PGPORT",
            port,
            "PGDATABASE",
            database,
            "PGUSER",
            "postgres",
            "PGPASSWORD",
            password);
    TestHost host = bare();
    all.forEach(host::with);

    host.run("check --tables orders").done();
    host.run("check --tables orders --url postgresql+psycopg2://" + Server.HOST + ":" + port)
        .done();
    host.run(
            "check --tables orders --url postgres://postgres@"
                + Server.HOST
                + ":1,"
                + Server.HOST
                + "/"
                + database)
        .done();
    host.run("check --tables orders --url " + uri("postgres").replace(database, "postgres"))
        .failed(2, "orders");
  }

  @Test
  void aUrlThatWorksAsItIsKeepsItsDatabase() {
    Outcome outcome =
        bare()
            .with("PGDATABASE", database)
            .run("status --url " + uri("postgres:" + password).replace(database, ""));

    assertThat(outcome.done().err()).contains("works as it is");
  }

  @Test
  void aServiceBeatsTheVariablesAndPgpassGivesThePassword() throws Exception {
    write(
        ".pg_service.conf",
        "[shop]\nhost="
            + Server.HOST
            + "\nport="
            + port
            + "\ndbname="
            + database
            + "\nuser=postgres\n");
    write(".pgpass", "*:" + port + ":*:postgres:" + password + "\n");

    inProcess(Map.of("PGSERVICE", "shop", "PGUSER", "nobody"), "check --tables orders").done();
  }

  @ParameterizedTest
  @CsvSource({
    "?channel_binding=require, 4",
    "?require_auth=md5, 4",
    "?target_session_attrs=standby, 4",
    "?requiressl=1, 4",
    "?sslcrl=x, 2",
    "?ssl_min_protocol_version=TLSv1.3, 2"
  })
  void aGuardIsHonouredOrRefused(String option, int code) {
    bare()
        .run("status --url " + uri("postgres:" + password) + option)
        .failed(code, code == 2 ? "cannot honour" : "cannot connect");
  }

  @Test
  void pgsslmodeIsHonouredAndAnUnknownOptionGetsAWarning() {
    host().with("PGSSLMODE", "verify-full").run("status").failed(4, "SSL", "TLS mode");
    assertThat(
            bare()
                .run(
                    "status --url "
                        + uri("postgres:" + password)
                        + "?keepalive_idel=5&connect_timeout=5&ssl-mode=PREFERRED")
                .done()
                .err())
        .contains("keepalive_idel")
        .hasLineCount(1);
  }

  @Test
  void aUrlIsNoPlaceForFiles() {
    run("pull --out s3://bucket/x").failed(2, "--out", "URL");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void postgresqlIsReachedThroughItsSocket() {
    try (PostgresqlServer server = PostgresqlServer.launch(Map.of("fsync", "off"))) {
      TestHost host =
          bare()
              .with("PGPASSWORD", server.adminPassword())
              .with("PGUSER", "postgres")
              .with("PGPORT", Integer.toString(server.port()));
      String sockets = server.listenOnSocket().toString();

      host.run("status --url postgresql:///postgres?host=" + sockets).done();
      host.with("PGHOST", sockets).run("status").done();
    }
  }

  @Test
  void mariadbTakesItsOptionFileItsSocketAndEscapedNames() throws SQLException {
    try (MysqlServer server =
            MysqlServer.launch(Installed.orSkip(MysqlBinaries.mariadb(), "MariaDB"));
        Connection admin = server.connect("");
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE DATABASE `shop x?`");
      String login =
          "[mysqld]\nuser=other\n[client]\nuser = root # the owner\npassword=\""
              + server.adminPassword()
              + "\"\n";
      TestHost host = bare().with("HOME", folder.toString());
      String url =
          "status --url mysql+pymysql://" + Server.HOST + ":" + server.port() + "/shop%20x%3F";

      write(".my.cnf", login);
      host.run(url + "?ssl-mode=PREFERRED").done();
      for (String option : List.of("ssl=true", "requireSSL=true", "ssl-mode=REQUIRED")) {
        bare().with("HOME", folder.toString()).run(url + "?" + option).failed(4, "ssl");
      }
      write(".my.cnf", login + "socket=" + server.socket() + "\n");
      host.run("status --url mariadb:///mysql").done();
    }
  }

  private Outcome inProcess(Map<String, String> variables, String arguments) throws Exception {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    line.addAll(List.of(arguments.split(" ")));
    ProcessBuilder command =
        new ProcessBuilder(line).directory(folder.toFile()).redirectErrorStream(true);
    command.environment().clear();
    command.environment().putAll(variables);
    command.environment().put("HOME", folder.toString());
    Process process = command.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), "", output);
  }
}
