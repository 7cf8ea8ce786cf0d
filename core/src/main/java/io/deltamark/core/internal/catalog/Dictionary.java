package io.deltamark.core.internal.catalog;

import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a database's catalog through one session. */
public interface Dictionary {
  /** The time by the server's clock, also inside a transaction. */
  Instant serverTime();

  /** The schemas in which an unqualified name is looked for, in order. */
  List<String> searchPath();

  /** Every table outside the system schemas that the user can see. */
  List<ListedTable> tables();

  /** The views and the like, each with the word for what it is. For messages. */
  Map<TableName, String> nonTableRelations();

  /** The session's user, as {@code --grant-to} takes it. */
  String currentUser();

  /** The tables that exist among these, with all their columns, Deltamark's too. */
  Map<TableName, Table> describe(Collection<TableName> tables);

  /** For those of these tables that have anything outside their own rows, what that is. */
  default Map<TableName, DataOutsideTable> dataOutside(Collection<TableName> tables) {
    return Map.of();
  }

  default DataOutsideTable dataOutside(TableName table) {
    return dataOutside(List.of(table)).getOrDefault(table, DataOutsideTable.NOTHING);
  }

  /** The foreign keys that these tables hold. */
  List<ForeignKey> foreignKeys(Collection<TableName> children);

  /** Whether a table exists, also where the user may not read it if the catalog tells that. */
  boolean exists(TableName table);

  /**
   * Where to look for the registry when no schema was chosen.
   *
   * @param tableSchema the schema of the tables in question, if they name one
   */
  String findHomeSchema(@Nullable String tableSchema);

  /**
   * What is wrong with the triggers of each of these active captures, by capture name, such as
   * "trigger x is disabled". Healthy captures are left out. A SELECT-only user must get the truth.
   */
  Map<String, String> findTriggerProblems(Collection<Capture> captures);

  /** The damage after which a pull can go on, since only a replica's writes escape the triggers. */
  String ORDINARY_TRIGGERS =
      "its triggers were enabled again as ordinary ones, which miss writes under session_replication_role = replica";

  /**
   * A table in the catalog.
   *
   * @param partition whether another table covers its rows, so that globs pass it over
   */
  record ListedTable(TableName name, boolean partition) {}

  /**
   * A foreign key.
   *
   * @param cascades whether a change to the parent can change or delete the child's rows
   */
  record ForeignKey(
      String name,
      TableName child,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      boolean cascades) {}
}
