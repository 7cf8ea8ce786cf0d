package io.deltamark.core.postgresql;

import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A server function that a pull calls if it may, and can do without. */
enum OptionalServerFunction {
  SYSTEM_ID("(pg_control_system()).system_identifier::text", "text", "true"),
  LOG_TIMELINE(
      "('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int",
      "int",
      "NOT pg_is_in_recovery()"),
  CHECKPOINT_TIMELINE("(pg_control_checkpoint()).timeline_id", "int", "true"),
  RECOVERY_TIMELINE(
      "(pg_control_recovery()).min_recovery_end_timeline", "int", "pg_is_in_recovery()"),
  INSERT_LSN("pg_current_wal_insert_lsn()", "pg_lsn", "NOT pg_is_in_recovery()"),
  FLUSH_LSN("pg_current_wal_flush_lsn()", "pg_lsn", "NOT pg_is_in_recovery()"),
  REPLAY_LSN("pg_last_wal_replay_lsn()", "pg_lsn", "pg_is_in_recovery()");

  private static final Pattern NAME = Pattern.compile("pg_\\w+(?=\\()");

  private final String call;
  private final String type;
  private final String askedWhen;

  OptionalServerFunction(String call, String type, String askedWhen) {
    this.call = call;
    this.type = type;
    this.askedWhen = askedWhen;
  }

  /** Its placeholder in a template. */
  String placeholder() {
    return name().toLowerCase(Locale.ROOT);
  }

  Sql call() {
    return Sql.of(call);
  }

  Sql typedNull() {
    return Sql.of("NULL::" + type);
  }

  /** A query that calls it if a pull on this server would. */
  Sql probe() {
    return Sql.of("SELECT CASE WHEN %s THEN %s END", Sql.of(askedWhen), call());
  }

  /** The functions of {@code pg_catalog} behind it. */
  List<String> names() {
    return NAME.matcher(call).results().map(MatchResult::group).toList();
  }
}
