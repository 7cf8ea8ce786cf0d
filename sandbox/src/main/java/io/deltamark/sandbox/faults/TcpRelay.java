package io.deltamark.sandbox.faults;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.Server;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes connections on to a server on loopback, and can break those that it has. */
public final class TcpRelay implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final ServerSocket listener;
  private final Set<RelayedConnection> lines = ConcurrentHashMap.newKeySet();
  private final AtomicInteger accepted = new AtomicInteger();
  private volatile int serverPort;

  private TcpRelay(int serverPort) throws IOException {
    this.listener = new ServerSocket(0, 0, InetAddress.getByName(Server.HOST));
    this.serverPort = serverPort;
  }

  public static TcpRelay to(int serverPort) {
    try {
      TcpRelay relay = new TcpRelay(serverPort);
      inBackground(relay::acceptAll);
      return relay;
    } catch (IOException e) {
      throw new SandboxException("Cannot open a relay", e);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** The connections that it has been asked for so far. */
  public int connections() {
    return accepted.get();
  }

  /** Its present connections pass nothing more, not even a close. New ones work. */
  public void goSilent() {
    lines.forEach(line -> line.silent = true);
  }

  /** Closes its present connections at both ends. */
  public void closeConnections() {
    lines.forEach(RelayedConnection::close);
  }

  /** New connections go to this port, as after a failover. */
  public void redirectTo(int port) {
    serverPort = port;
  }

  @Override
  public void close() {
    discard(listener);
    closeConnections();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        RelayedConnection line = new RelayedConnection(listener.accept());
        accepted.incrementAndGet();
        inBackground(line::open);
      } catch (IOException closed) {
        return;
      }
    }
  }

  private final class RelayedConnection {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean silent;

    RelayedConnection(Socket client) {
      this.client = client;
    }

    void open() {
      lines.add(this);
      try {
        server.connect(new InetSocketAddress(Server.HOST, serverPort));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
      } catch (IOException serverIsDown) {
        close();
        return;
      }
      inBackground(() -> pass(server, client));
      pass(client, server);
    }

    private void pass(Socket from, Socket to) {
      byte[] buffer = new byte[BUFFER_BYTES];
      try {
        int count;
        while ((count = from.getInputStream().read(buffer)) >= 0 && !silent) {
          to.getOutputStream().write(buffer, 0, count);
        }
      } catch (IOException ended) {
        // The other end is told below, as for a clean close.
      }
      if (!silent) {
        close();
      }
    }

    void close() {
      lines.remove(this);
      discard(client);
      discard(server);
    }
  }

  private static void discard(Closeable socket) {
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      // It was wanted closed.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "deltamark-relay");
    thread.setDaemon(true);
    thread.start();
  }
}
