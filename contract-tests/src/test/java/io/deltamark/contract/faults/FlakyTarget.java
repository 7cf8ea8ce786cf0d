package io.deltamark.contract.faults;

import io.deltamark.contract.Client;
import io.deltamark.contract.ServedDatabase;
import io.deltamark.core.Database;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.sandbox.faults.RestorableServer;
import io.deltamark.sandbox.faults.TcpRelay;
import java.util.List;
import java.util.Map;

/** A sync's target behind a relay, on a server that can lose what it had committed. */
public final class FlakyTarget implements AutoCloseable {
  private final ServedDatabase database;
  private final TcpRelay relay;
  private RestorableServer server;

  public FlakyTarget(ServedDatabase like) {
    database = like.onServerOfItsOwn();
    server = database.server();
    relay = TcpRelay.to(server.port());
  }

  public String url() {
    return database.urlAt(relay.port());
  }

  public TcpRelay relay() {
    return relay;
  }

  /** What a query gives now; nothing while a table is missing. */
  public List<Map<String, String>> rows(String table, String columns) {
    Database direct = Database.at(database.urlAt(server.port()));
    try (Session session = Session.open(direct);
        Client client = new Client(direct.dataSource())) {
      return session.dictionary().exists(new TableName(database.schema(), table))
          ? client.rows("SELECT " + columns + " FROM " + table)
          : List.of();
    }
  }

  public void crash() {
    server.crash();
    server.start();
  }

  /** Loses all that is committed while this work runs. */
  public void restoreAfter(Runnable work) {
    Runnable restore = server.restorePoint();
    work.run();
    restore.run();
  }

  /** Fails over to a replica that missed the first work, and is read-only during the second. */
  public void failOverAfter(Runnable missed, Runnable whileReadOnly) {
    RestorableServer old = server;
    RestorableServer replica = old.laggingReplica();
    missed.run();
    server = replica;
    relay.redirectTo(replica.port());
    old.close();
    whileReadOnly.run();
    replica.promote();
  }

  public void readOnlyDuring(Runnable work) {
    try (Client admin = new Client(Database.at(server.url("")).dataSource())) {
      admin.run(database.readOnly(true));
      work.run();
      admin.run(database.readOnly(false));
    }
  }

  @Override
  public void close() {
    relay.close();
    server.close();
  }
}
