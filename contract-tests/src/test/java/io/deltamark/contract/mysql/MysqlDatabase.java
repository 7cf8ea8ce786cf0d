package io.deltamark.contract.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.contract.Background;
import io.deltamark.contract.Client;
import io.deltamark.contract.Flavor;
import io.deltamark.contract.ServedDatabase;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.Database;
import io.deltamark.sandbox.mysql.MysqlServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A new database on MariaDB or MySQL. Its owner has the manual's privileges, and an application's.
 */
public class MysqlDatabase extends ServedDatabase {
  static final String OWNER_PRIVILEGES =
      "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, TRIGGER, CREATE ROUTINE, ALTER ROUTINE, EXECUTE, REFERENCES, LOCK TABLES, CREATE TEMPORARY TABLES, CREATE VIEW";
  private static final String PASSWORD = "secret";
  private static final AtomicInteger SERIAL = new AtomicInteger();

  private final Product product;
  private final MysqlServer server;
  private final String name;
  private Client admin;
  private final List<String> users = new ArrayList<>();

  public MysqlDatabase(Product product) {
    this(product, product.usual(), "shop" + SERIAL.incrementAndGet());
  }

  MysqlDatabase(Product product, MysqlServer server, String name) {
    this.product = product;
    this.server = server;
    this.name = name;
    this.admin = new Client(Database.at(server.url("")).dataSource());
    admin.run("CREATE DATABASE " + name, "USE " + name);
    createUser(ownerName());
    admin.run(
        "GRANT " + OWNER_PRIVILEGES + " ON " + name + ".* TO " + ownerName() + " WITH GRANT OPTION",
        "GRANT PROCESS ON *.* TO " + ownerName());
  }

  @Override
  public ServedDatabase onServerOfItsOwn() {
    return new MysqlDatabase(product, product.launch(4), "target");
  }

  @Override
  public void limitConnections(int most) {
    // The server counts only the connections that are made while there is a limit.
    admin.run("ALTER USER " + ownerName() + " WITH MAX_USER_CONNECTIONS " + most);
    cutConnections();
  }

  @Override
  public boolean limitIdleTransactions(Duration limit) {
    return false;
  }

  @Override
  public String sleeps(Duration time) {
    return "SLEEP(" + time.toMillis() / 1000.0 + ") = 2";
  }

  @Override
  public int sleepingQueries() {
    return admin
        .column(
            "SELECT id FROM information_schema.processlist WHERE user = '"
                + ownerName()
                + "' AND state = 'User sleep'")
        .size();
  }

  @Override
  public List<String> readOnly(boolean on) {
    return List.of("SET GLOBAL read_only = " + on);
  }

  @Override
  public final MysqlServer server() {
    return server;
  }

  /** The administrator's connection, in this database. */
  final Client admin() {
    return admin;
  }

  final String ownerName() {
    return name + "_owner";
  }

  @Override
  public final String url() {
    return server.url(name, ownerName(), PASSWORD);
  }

  /** The owner's login, with more of the driver's options, each after an {@code &}. */
  final Database databaseWith(String options) {
    return Database.at(url() + options);
  }

  public final Database withFailoverUrl() {
    return Database.at(url().replaceFirst("^jdbc:\\w+:", "jdbc:mariadb:sequential:"));
  }

  /** An empty database of the same name and owner on another server. */
  final MysqlDatabase twin() {
    return new MysqlDatabase(product, product.second(), name);
  }

  @Override
  public Database database() {
    return databaseWith("");
  }

  @Override
  public String schema() {
    return name;
  }

  @Override
  public Flavor flavor() {
    return new MysqlFlavor();
  }

  /** Its login names no database, since the server refuses one in which a user has no right. */
  @Override
  public User newUser() {
    String user = name + "_user" + users.size();
    createUser(user);
    return new User(user, Database.at(server.url("", user, PASSWORD)).withHomeSchema(name));
  }

  private void createUser(String user) {
    admin.run("CREATE USER " + user + " IDENTIFIED BY '" + PASSWORD + "'");
    users.add(user);
  }

  @Override
  public String definitions() {
    StringBuilder all =
        new StringBuilder(
            dump("--no-data", "--compact", "--routines")
                .replaceAll(
                    " AUTO_INCREMENT=\\d+|/\\*!\\d+ SET (character_set|collation).*\n", ""));
    users.forEach(user -> all.append(admin.column("SHOW GRANTS FOR " + user)));
    return all.toString();
  }

  /** What the dump program writes, given these options and then perhaps some tables. */
  final String dump(String... arguments) {
    List<String> all = new ArrayList<>(List.of(name, "--single-transaction", "--no-tablespaces"));
    if (product == Product.MYSQL) {
      all.addAll(List.of("--set-gtid-purged=OFF", "--skip-column-statistics"));
    }
    all.addAll(List.of(arguments));
    return server.run("mysqldump", all.toArray(String[]::new));
  }

  /** Runs a dump with the server's own client, as the administrator. */
  final void load(String dump) {
    try {
      Path file = Files.createTempFile("dump", ".sql");
      try {
        server.runWithInput(Files.writeString(file, dump), "mysql", name);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public TestDatabase restoredElsewhere() {
    MysqlDatabase target = twin();
    target.load(dump("--routines"));
    return target;
  }

  @Override
  public void runScript(Path script) {
    try {
      // Liquibase ends statements with the changelog's delimiter, and does not tell the client so.
      String delimiter = Files.readString(script).contains("DELIMITER //") ? ";" : "//";
      server.runWithInput(
          script,
          "mysql",
          "--user=" + ownerName(),
          "--password=" + PASSWORD,
          "--delimiter=" + delimiter,
          name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void killSessions() {
    if (!admin.isAlive()) {
      admin = new Client(Database.at(server.url(name)).dataSource());
    }

    String sessions =
        "SELECT id FROM information_schema.processlist WHERE user = '" + ownerName() + "'";
    List<String> killed = admin.column(sessions);
    for (String id : killed) {
      try (Statement kill = admin.connection().createStatement()) {
        kill.execute("KILL " + id);
      } catch (SQLException e) {
        assertThat(e.getErrorCode())
            .as("only a session that has ended cannot be killed")
            .isEqualTo(1094);
      }
    }
    if (product == Product.MARIADB) {
      // It caches a table with broken triggers if a session is killed while it opens the table.
      Background.until(() -> Collections.disjoint(admin.column(sessions), killed));
      admin.run("FLUSH LOCAL TABLES");
    }
  }

  @Override
  public boolean hasWaitingSession() {
    return !admin
        .column(
            "SELECT id FROM information_schema.processlist WHERE db = '"
                + name
                + "' AND state = 'Waiting for table metadata lock'")
        .isEmpty();
  }

  @Override
  protected void drop() {
    killSessions();
    try (Client last = admin) {
      last.run(
          "DROP DATABASE IF EXISTS " + name, "DROP USER IF EXISTS " + String.join(", ", users));
    }
  }
}
