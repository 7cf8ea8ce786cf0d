package io.deltamark.sandbox.faults;

import io.deltamark.sandbox.Server;

/** A server that can go back in time, as after a restore or a failover. */
public interface RestorableServer extends Server {
  /** Backs the server up while it runs, and returns what restores that backup, once. */
  Runnable restorePoint();

  /** Launches a read-only replica that has all that is committed now, and gets nothing more. */
  RestorableServer laggingReplica();

  /** Makes such a replica take writes. */
  void promote();
}
