package io.deltamark.contract;

import io.deltamark.core.Database;
import io.deltamark.sandbox.faults.RestorableServer;
import io.deltamark.sandbox.faults.TcpRelay;
import java.time.Duration;
import java.util.List;

/** A test database on a server of the sandbox's, whose surroundings a test can disturb. */
public abstract class ServedDatabase extends TestDatabase {
  public abstract RestorableServer server();

  /** The owner's URL, with the password. */
  public abstract String url();

  /** An empty database on a new server of the same kind, which does not wait for its disk. */
  public abstract ServedDatabase onServerOfItsOwn();

  public abstract void limitConnections(int most);

  /** Sets the limit that a DBA would, or returns false where the server has none for one user. */
  public abstract boolean limitIdleTransactions(Duration limit);

  /** A condition that is false, and takes this long to say so. */
  public abstract String sleeps(Duration time);

  /** How many queries are busy with such a condition. */
  public abstract int sleepingQueries();

  /** The statement with which an administrator stops all writes to a server, or lets them go on. */
  public abstract List<String> readOnly(boolean on);

  public final String urlAt(int port) {
    return url().replace(":" + server().port() + "/", ":" + port + "/");
  }

  /** A relay to its server, closed with the database. */
  public final TcpRelay relay() {
    return closeLater(TcpRelay.to(server().port()));
  }

  public final Database through(TcpRelay relay) {
    return Database.at(urlAt(relay.port()));
  }
}
