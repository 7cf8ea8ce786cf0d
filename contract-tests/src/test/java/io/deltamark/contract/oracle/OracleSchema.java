package io.deltamark.contract.oracle;

import static org.junit.jupiter.api.Assumptions.abort;

import io.deltamark.contract.Background;
import io.deltamark.contract.Client;
import io.deltamark.contract.Flavor;
import io.deltamark.contract.TestDatabase;
import io.deltamark.core.Database;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/** A new Oracle user, with only the privileges that the manual asks of a table's owner. */
public final class OracleSchema extends TestDatabase {
  /** A session that was killed still counts as connected for a moment. */
  private static final int STILL_CONNECTED = 1940;

  /** The session has gone already, or will when it can. */
  private static final Set<Integer> ENDING = Set.of(30, 31);

  private final OracleServer server;
  private final List<String> users = new ArrayList<>();
  private final String name;

  OracleSchema(OracleServer server) {
    this.server = server;
    this.name = createUser();
    String tablespace =
        ask("SELECT default_tablespace FROM dba_users WHERE username = '" + name + "'").get(0);
    administer(
        "GRANT CREATE TABLE, CREATE TRIGGER, CREATE VIEW TO " + name,
        "ALTER USER %s QUOTA UNLIMITED ON %s".formatted(name, tablespace));
  }

  /** A schema whose owner may also create views and routines. */
  public static TestDatabase withViewsAndRoutines() {
    OracleSchema schema = new OracleSchema(OracleServer.orSkip());
    schema.administer("GRANT CREATE PROCEDURE TO " + schema.name);
    return schema;
  }

  // Random, so that runs can share a server.
  private String createUser() {
    String user = "DMTEST_" + UUID.randomUUID().toString().substring(0, 8).toUpperCase(Locale.ROOT);
    administer(
        "CREATE USER %s IDENTIFIED BY \"%s\"".formatted(user, OracleServer.PASSWORD),
        "GRANT CREATE SESSION TO " + user);
    users.add(user);
    return user;
  }

  void administer(String... statements) {
    try (Client admin = new Client(server.admin().dataSource())) {
      admin.run(statements);
    }
  }

  /** The first column of a query that the administrator runs. */
  List<String> ask(String query) {
    try (Client admin = new Client(server.admin().dataSource())) {
      return admin.column(query);
    }
  }

  @Override
  public Database database() {
    return server.login(name);
  }

  @Override
  public String schema() {
    return name;
  }

  @Override
  public Flavor flavor() {
    return new OracleFlavor();
  }

  @Override
  public User newUser() {
    String user = createUser();
    return new User(user, server.login(user));
  }

  @Override
  public String definitions() {
    return String.join(
        "\n", owner().column(SqlTemplate.load(OracleSchema.class, "definitions").render().text()));
  }

  @Override
  public TestDatabase restoredElsewhere() {
    return abort(
        "This needs a second Oracle database; a restore in place is tested with FLASHBACK TABLE");
  }

  @Override
  public void runScript(Path script) {
    try {
      server.runScript(name, script);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected void killSessions() {
    killSessions(name);
  }

  private void killSessions(String user) {
    for (String session :
        ask("SELECT sid || ',' || serial# FROM v$session WHERE username = '" + user + "'")) {
      administerUnless(ENDING, "ALTER SYSTEM KILL SESSION '" + session + "' IMMEDIATE");
    }
  }

  @Override
  public boolean hasWaitingSession() {
    return !ask("SELECT sid FROM v$session WHERE username = '"
            + name
            + "' AND state = 'WAITING' AND (event LIKE 'enq:%' OR event = 'PL/SQL lock timer')")
        .isEmpty();
  }

  @Override
  protected void drop() {
    for (String user : users) {
      Background.until(
          () -> {
            killSessions(user);
            return administerUnless(Set.of(STILL_CONNECTED), "DROP USER " + user + " CASCADE");
          });
    }
  }

  /** False if the statement failed with one of these errors. */
  private boolean administerUnless(Set<Integer> errors, String statement) {
    try {
      administer(statement);
      return true;
    } catch (IllegalStateException e) {
      if (e.getCause() instanceof SQLException cause && errors.contains(cause.getErrorCode())) {
        return false;
      }
      throw e;
    }
  }
}
