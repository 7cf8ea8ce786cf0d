package io.deltamark.core.postgresql;

import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.Locale;

/**
 * The capacity of the lock table that all sessions share. When it is full, the application's
 * statements fail too, so Deltamark uses at most half of it.
 */
public final class ServerLockCapacity {
  /** An expression for the number of locks that the table is sure to hold. */
  public static final Sql CAPACITY =
      Sql.of(
          "current_setting('max_locks_per_transaction')::bigint * (current_setting('max_connections')::int + current_setting('max_prepared_transactions')::int)");

  private ServerLockCapacity() {}

  public static long capacity(Session session) {
    return session.one(Sql.of("SELECT %s", CAPACITY), row -> row.getLong(1));
  }

  /**
   * Refuses work that would take more than half of the table.
   *
   * @param what the subject of the refusal
   * @param otherRemedy what the user can do instead of raising the setting
   */
  public static void requireRoom(Session session, long locks, String what, String otherRemedy) {
    long capacity = capacity(session);
    if (2 * locks > capacity) {
      long setting =
          session.one(
              Sql.of("SELECT current_setting('max_locks_per_transaction')::bigint"),
              row -> row.getLong(1));
      throw new RefusedException(
          what,
          String.format(
              Locale.ROOT,
              "it needs %,d locks at once, which is more than half of the %,d that the server has for all sessions",
              locks,
              capacity),
          "Raise max_locks_per_transaction to "
              + (2 * locks * setting / capacity + 1)
              + " or more, or "
              + otherRemedy);
    }
  }
}
