package io.deltamark.sandbox.internal;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;

/** Chooses loopback ports. */
final class FreePorts {
  // Below the ephemeral range, so that no client socket takes a stopped server's port.
  private static final int FIRST = 15_000;
  private static final int LAST = 32_000;
  private static final int ATTEMPTS = 100;

  private FreePorts() {}

  /** Starts a server on a free port, and on another if somebody else got there first. */
  static void startOnFreePort(IntConsumer start) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, LAST);
      if (isFree(port)) {
        try {
          start.accept(port);
          return;
        } catch (SandboxException e) {
          if (isFree(port)) {
            throw e;
          }
        }
      }
    }
    throw new SandboxException(
        "Found no free port on " + Server.HOST + " from " + FIRST + " to " + LAST);
  }

  @SuppressWarnings("AddressSelection") // HOST is a literal address.
  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(Server.HOST, port));
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
