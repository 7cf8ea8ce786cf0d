package io.deltamark.core.internal;

import static java.util.stream.Collectors.joining;

import io.deltamark.core.RefusedException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceLoader;

/** Finds dialects, and the classes that fill a role for one. */
public final class Dialects {
  private static final List<Dialect> ALL = load(Dialect.class);

  private Dialects() {}

  public static List<Dialect> all() {
    return ALL;
  }

  public static Dialect named(String id) {
    return ALL.stream()
        .filter(dialect -> dialect.id().equalsIgnoreCase(id.strip()))
        .findFirst()
        .orElseThrow(() -> unsupported(id));
  }

  public static Dialect of(Connection connection) throws SQLException {
    DatabaseMetaData server = connection.getMetaData();
    for (Dialect dialect : ALL) {
      if (dialect.recognizes(server)) {
        return dialect;
      }
    }
    throw unsupported(server.getDatabaseProductName());
  }

  public static <T extends DialectRole> T role(Class<T> role, Dialect dialect) {
    return load(role).stream()
        .filter(candidate -> candidate.serves(dialect))
        .findFirst()
        .orElseThrow(() -> unsupported(dialect.id()));
  }

  private static RefusedException unsupported(String name) {
    return new RefusedException(
        name,
        "this database is not supported",
        "Use one of " + ALL.stream().map(Dialect::id).sorted().collect(joining(", ")));
  }

  private static <T> List<T> load(Class<T> service) {
    return ServiceLoader.load(service, service.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }
}
