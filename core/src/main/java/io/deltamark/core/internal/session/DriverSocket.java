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
 * Closes a connection's socket, found by reflection since no driver exposes it. {@link
 * Connection#abort} is not enough: MariaDB's driver and TLS both use the socket first, and so wait
 * for the thread that is stuck on it.
 */
final class DriverSocket {
  private static final int MAX_DEPTH = 4;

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
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      List<Object> next = new ArrayList<>();
      for (Object holder : level) {
        for (Object part : fieldValues(holder, dialect)) {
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
  private static List<Object> fieldValues(Object holder, Dialect dialect)
      throws IllegalAccessException {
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
