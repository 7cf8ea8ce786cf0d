package io.deltamark.bench.internal.scratch;

import io.deltamark.bench.internal.result.WriteCounts;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.DialectRole;
import io.deltamark.core.internal.Dialects;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The benchmark's SQL for one database. */
public interface BenchDialect extends DialectRole {
  /** The schema of the scratch tables, where the benchmark can have one of its own. */
  String OWN_SCHEMA = "deltamark_bench";

  static BenchDialect of(Session session) {
    return Dialects.role(BenchDialect.class, session.dialect());
  }

  /** One of the templates that every database's package holds under the same name. */
  default SqlTemplate template(String name) {
    return SqlTemplate.load(getClass(), name);
  }

  default String scratchSchema(Session session) {
    return OWN_SCHEMA;
  }

  /** Undoes what Deltamark sets on its own connections and an application would not. */
  default void actAsApplication(Session session) {}

  /** The rights that a run needs, as a phrase. */
  String requiredRights(boolean readsUserTables);

  /** Takes the lock that keeps a second benchmark out, without waiting. */
  boolean tryLock(Session guard);

  void unlock(Session guard);

  /** Makes the scratch schema, or refuses a database that scratch tables would harm. */
  void createScratch(Session session);

  /** Removes all that a run can have created, however far it came. */
  void dropScratch(Session session);

  /** A count of log bytes that only grows and covers these sessions; empty if it is hidden. */
  OptionalLong logPosition(List<Session> writers);

  /**
   * The table's count of updates and of those that were HOT, where the database has such a thing.
   * Asks the writers to publish theirs.
   */
  default Optional<UpdateCounts> updateCounts(List<Session> writers, TableName table) {
    return Optional.empty();
  }

  /** What the statistics say about a table's writes; empty if there are none. */
  Optional<WriteCounts> writeCounts(Session session, TableName table);

  /** How to make {@link #writeCounts} available, as a sentence. */
  String statisticsAdvice();

  /** The bytes that a scratch table and its indexes take. */
  default long tableBytes(Session session, TableName table) {
    return session.one(catalogQuery("bytes", table).render(), row -> row.getLong(1));
  }

  /** Creates an empty table with another's columns and indexes, and returns those it can fill. */
  List<String> copyStructure(Session session, Table original, TableName copy);

  /** Whether this mode puts the keys of inserts and updates in the key log. */
  default boolean logsChangedKeys(CaptureMode mode) {
    return mode == CaptureMode.LOG;
  }

  /** The column by which a pull finds stamped rows, whose values rise with time. */
  default String stampColumn(CaptureMode mode) {
    return ReservedNames.MODIFIED_AT;
  }

  /** A stamp, in a form that can be bound again with no change. */
  default @Nullable Object readStamp(ResultSet row) throws SQLException {
    return row.getObject(1);
  }

  /** PgQ, if it is installed or, on a server of the benchmark's own, can be. */
  default Optional<VariantTriggers.Factory> pgqInstaller(Session session, boolean ownServer) {
    return Optional.empty();
  }

  /** A template that asks the catalog about a table. */
  default SqlTemplate catalogQuery(String template, TableName table) {
    return template(template)
        .with("schema", Sql.bind(table.schema()))
        .with("name", Sql.bind(table.name()));
  }

  /** Counts since the statistics began. */
  record UpdateCounts(long all, long hot) {}
}
