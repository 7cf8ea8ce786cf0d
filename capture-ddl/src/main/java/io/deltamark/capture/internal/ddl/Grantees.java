package io.deltamark.capture.internal.ddl;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The users who are given the right to pull, and those who may also purge. */
public record Grantees(List<String> readers, List<String> purgers) {
  public static final Grantees NONE = new Grantees(List.of(), List.of());

  public Grantees {
    readers = List.copyOf(readers);
    purgers = List.copyOf(purgers);
  }

  /** Reads them from a query that selects all columns of {@code deltamark_grants}. */
  public static Grantees read(Session session, Sql rows) {
    List<String> readers = new ArrayList<>();
    List<String> purgers = new ArrayList<>();
    session.forEach(
        rows,
        row -> {
          readers.add(row.getString("reader"));
          if (mayPurge(row)) {
            purgers.add(row.getString("reader"));
          }
        });
    return new Grantees(readers, purgers);
  }

  // The column is added with the first purger, so it may be missing.
  private static boolean mayPurge(ResultSet row) throws SQLException {
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      if (row.getMetaData().getColumnLabel(i).equalsIgnoreCase("may_purge")) {
        return row.getBoolean(i);
      }
    }
    return false;
  }

  /** The names as the database stores them, with every purger among the readers too. */
  public Grantees withStoredNames(CaptureDdl ddl) {
    Stream<String> all = Stream.concat(readers.stream(), purgers.stream());
    return new Grantees(
        all.map(ddl::storedUserName).distinct().toList(),
        purgers.stream().map(ddl::storedUserName).distinct().toList());
  }

  public boolean includes(Grantees other) {
    return readers.containsAll(other.readers) && purgers.containsAll(other.purgers);
  }

  public Grantees plus(Grantees other) {
    return new Grantees(union(readers, other.readers), union(purgers, other.purgers));
  }

  private static List<String> union(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).distinct().sorted().toList();
  }
}
