package io.deltamark.core.mysql;

import io.deltamark.core.internal.session.Session;
import java.sql.DatabaseMetaData;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.mariadb.jdbc.Connection;

/**
 * With a failover URL, MariaDB's driver replaces a lost connection without an error. The new
 * session has none of the old one's locks and settings, so it must count as a lost connection.
 */
final class ReconnectDetector {
  private static final Pattern FAILOVER_URL = Pattern.compile("jdbc:\\w+:[\\w-]+://");

  private ReconnectDetector() {}

  /** Says whether the driver has reconnected since this call. It costs no round trip. */
  static BooleanSupplier watch(Session session) {
    return session.call(
        () -> {
          DatabaseMetaData driver = session.connection().getMetaData();
          if (!driver.getDriverName().startsWith("MariaDB")
              || !FAILOVER_URL.matcher(driver.getURL()).lookingAt()) {
            return () -> false;
          }
          Connection connection = session.connection().unwrap(Connection.class);
          long first = connection.getThreadId();
          return () -> connection.getThreadId() != first;
        });
  }
}
