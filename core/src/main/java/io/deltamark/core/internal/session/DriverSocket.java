package io.deltamark.core.internal.session;

import io.deltamark.core.internal.Dialect;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Closes the socket under a connection. {@link Connection#abort} should do that, but MariaDB's
 * driver first reads from the socket and TLS first writes to it, and so both wait for the very
 * thread that is stuck there. No driver hands its socket out.
 */
final class DriverSocket {
  private static final int DEEPEST = 4;

  private DriverSocket() {}

  static void forceClose(Connection connection, Dialect dialect) {
    try {
      Optional<Socket> socket = find(connection.unwrap(Connection.class), dialect);
      if (socket.isPresent()) {
        socket.get().setSoLinger(true, 0);
        socket.get().close();
      }
    } catch (SQLException | IOException | IllegalAccessException closedOrHidden) {
      // The driver's own abort follows.
    }
  }

  private static Optional<Socket> find(Object connection, Dialect dialect)
      throws IllegalAccessException {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> level = List.of(connection);
    for (int depth = 0; depth < DEEPEST; depth++) {
      List<Object> next = new ArrayList<>();
      for (Object holder : level) {
        for (Object part : parts(holder, dialect)) {
          if (part instanceof Socket socket) {
            return Optional.of(socket);
          }
          if (seen.add(part)) {
            next.add(part);
          }
        }
      }
      level = next;
    }
    return Optional.empty();
  }

  /** The values of the fields that a driver's own classes declare. */
  private static List<Object> parts(Object holder, Dialect dialect) throws IllegalAccessException {
    List<Object> parts = new ArrayList<>();
    for (Class<?> type = holder.getClass(); type != null; type = type.getSuperclass()) {
      if (dialect.driverPackages().stream().anyMatch(type.getName()::startsWith)) {
        for (Field field : type.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
            Optional.ofNullable(field.get(holder)).ifPresent(parts::add);
          }
        }
      }
    }
    return parts;
  }
}
