package io.deltamark.sandbox.faults;

import io.deltamark.sandbox.Server;

/** A server whose data can return to an earlier state, as after a restore or a failover. */
public interface RestorableServer extends Server {
  /** Backs the server up while it runs. The result restores that backup, and works once. */
  Runnable restorePoint();

  /** Launches a read-only replica that has all that is committed now, and gets nothing more. */
  RestorableServer laggingReplica();

  /** Makes this replica accept writes. */
  void promote();
}
