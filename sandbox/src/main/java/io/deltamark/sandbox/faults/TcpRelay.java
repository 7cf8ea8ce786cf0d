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

/** A TCP proxy to a server on loopback, which can silence or close its open connections. */
public final class TcpRelay implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final ServerSocket listener;
  private final Set<RelayedConnection> connections = ConcurrentHashMap.newKeySet();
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

  /** The number of connections accepted so far. */
  public int connections() {
    return accepted.get();
  }

  /** Stops forwarding anything on the open connections, even a close. New connections work. */
  public void goSilent() {
    connections.forEach(connection -> connection.silent = true);
  }

  /** Closes the open connections at both ends. */
  public void closeConnections() {
    connections.forEach(RelayedConnection::close);
  }

  /** New connections go to this port, as after a failover. */
  public void redirectTo(int port) {
    serverPort = port;
  }

  @Override
  public void close() {
    closeQuietly(listener);
    closeConnections();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        RelayedConnection connection = new RelayedConnection(listener.accept());
        accepted.incrementAndGet();
        inBackground(connection::open);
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
      connections.add(this);
      try {
        server.connect(new InetSocketAddress(Server.HOST, serverPort));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
      } catch (IOException serverIsDown) {
        close();
        return;
      }
      inBackground(() -> forward(server, client));
      forward(client, server);
    }

    private void forward(Socket from, Socket to) {
      byte[] buffer = new byte[BUFFER_BYTES];
      try {
        int count;
        while ((count = from.getInputStream().read(buffer)) >= 0 && !silent) {
          to.getOutputStream().write(buffer, 0, count);
        }
      } catch (IOException ended) {
        // An error ends the connection in the same way as a clean close.
      }
      if (!silent) {
        close();
      }
    }

    void close() {
      connections.remove(this);
      closeQuietly(client);
      closeQuietly(server);
    }
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      // A broken socket needs no closing.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "deltamark-relay");
    thread.setDaemon(true);
    thread.start();
  }
}
