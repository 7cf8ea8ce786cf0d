package io.deltamark.replicate.internal.engine;

import io.deltamark.core.Column;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.internal.value.RowBatch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How one database is written to, over one session. In a merge the table's alias is {@code t} and
 * the staged rows' is {@code s}.
 */
public interface MergeWriter extends AutoCloseable {
  /** Starts a transaction in which values are taken exactly, and times in UTC. */
  void begin();

  /** The statements with which a script starts such a transaction. */
  List<Sql> beginStatements();

  /** Takes the lock that goes with a sync's state table, until {@link #close}. Never waits. */
  boolean tryLock(TableName state);

  /** The session that holds that lock, if this user can see that it waits for its client. */
  default Optional<IdleHolder> idleHolder(TableName state) {
    return Optional.empty();
  }

  /** A session that has waited this long for its client, and the way to end it. */
  record IdleHolder(Duration idle, Runnable end) {}

  /** Marks this transaction as work for the holder of that lock, which the next holder may end. */
  default void joinLock(TableName state) {}

  /**
   * Refuses a transaction on these tables, and on some new ones, that the server has no room for.
   */
  default void requireCapacity(List<TableName> tables, int tablesToCreate) {}

  /** Whether tables from the same kind of database go to schemas of the same names. */
  default boolean keepsSchemas() {
    return false;
  }

  /** Creates a schema unless it is there. */
  void createSchema(String schema);

  /** Refuses a name that the database would cut short without a word. */
  default void requireNameFits(Object owner, String name) {}

  /** Whether a declared type from the same kind of database exists here. */
  default boolean hasType(String declared) {
    return true;
  }

  /** What follows the column list of CREATE TABLE. */
  default Sql tableOptions() {
    return Sql.EMPTY;
  }

  /** The clause of ALTER TABLE that gives a column another type. */
  Sql changeType(Column column, String type);

  /** The clause of ALTER TABLE that lets a column be NULL. */
  Sql allowNull(Column column);

  /**
   * Creates an empty table that only this session sees, and returns its name. It may commit.
   *
   * @param name unique among this session's scratch tables
   * @param lookedUpBy the columns by which a merge looks for its rows
   */
  Sql createStagingTable(String name, Sql columns, List<Column> lookedUpBy);

  /** Where scratch tables are scarce, a FROM item that can be loaded and read in place of one. */
  default Optional<Sql> sharedStagingTable(List<Column> columns, TypeRules types) {
    return Optional.empty();
  }

  /** Whether creating a scratch table commits the transaction. */
  default boolean stagingTableCommits() {
    return false;
  }

  /** Drops the scratch tables, once the transaction has ended. */
  void dropStagingTables();

  /**
   * Adds the batch's rows from {@code from} up to {@code to} to a table. It gives the columns at
   * these indexes.
   */
  void load(Sql table, RowBatch batch, List<Integer> columns, int from, int to);

  /** Tells the planner of a table that was just loaded. */
  default void analyze(Sql table, List<Column> key) {}

  /** What a merge must know of a table, or a refusal if it cannot take one. */
  Constraints constraints(TableName table);

  /** The tables whose foreign keys lead to this one. */
  List<TableName> referencingTables(TableName table);

  /** Whether foreign keys are checked, and cascade, in a transaction from {@link #begin}. */
  default boolean enforcesForeignKeys() {
    return true;
  }

  /** Turns them off until the transaction ends, if this user may. */
  default boolean suspendForeignKeys() {
    return false;
  }

  /** Deletes the rows that have a staged row under this condition. */
  Sql delete(Sql table, Sql staged, Sql match, Sql filter);

  /** Deletes the rows that meet a condition. */
  default Sql deleteWhere(Sql table, Sql condition) {
    return Sql.of("DELETE FROM %s t %s", table, Sql.where(condition));
  }

  /** Deletes one of the rows that meet a condition, in which columns have no alias. */
  Sql deleteOne(Sql table, Sql condition);

  /**
   * Sets columns, by their quoted names, in the rows that match a staged row and pass the filter.
   */
  Sql update(Sql table, Sql staged, Sql match, Sql filter, Map<Sql, Sql> values);

  /** The list after SET, with a prefix before each column. */
  static Sql assignments(String prefix, Map<Sql, Sql> values) {
    return Sql.join(
        ", ",
        values.entrySet(),
        value -> Sql.of(prefix + "%s = %s", value.getKey(), value.getValue()));
  }

  /** An INSERT that may give a value to any stored column. */
  default Sql insert(Sql table, Sql columns, Sql rows) {
    return Sql.of("INSERT INTO %s (%s) %s", table, columns, rows);
  }

  /**
   * Takes rows out and puts them back with new values, so that unique values can swap. Empty where
   * one UPDATE can do that.
   *
   * @param values every stored column's, by its quoted name
   */
  List<Step> reinsert(Sql table, Sql ownRows, Sql staged, Sql condition, Map<Sql, Sql> values);

  /**
   * Runs the steps, in an order that the foreign keys allow.
   *
   * @param afterDuplicate whether the first try met a unique key
   */
  Counts run(List<TableSteps> tables, boolean afterDuplicate);

  /** Whether an error is that of a unique key. */
  boolean isDuplicate(SQLException error);

  /** Lets go of the lock, and puts the session's settings back. Never fails. */
  @Override
  void close();

  /**
   * What limits the writes to a table.
   *
   * @param generated the columns that cannot be written
   * @param unique those on which a unique key may depend
   * @param insertOnly those that an INSERT can write but an UPDATE cannot
   */
  record Constraints(Set<String> generated, Set<String> unique, Set<String> insertOnly) {
    public Constraints() {
      this(new HashSet<>(), new HashSet<>(), new HashSet<>());
    }

    /** Takes in one row of a database's {@code constraints.sql}. */
    public void add(ResultSet row) throws SQLException {
      if (row.getBoolean("is_generated")) {
        generated.add(row.getString("column_name"));
      }
      if (row.getBoolean("is_unique")) {
        unique.add(row.getString("column_name"));
      }
    }
  }

  /**
   * One statement of a merge. It gives the same result whether or not it sees what the earlier ones
   * did.
   *
   * @param name what a later step calls the rows that it returns; empty if it returns none
   */
  record Step(Effect effect, Sql statement, String name) {
    public Step(Effect effect, Sql statement) {
      this(effect, statement, "");
    }
  }

  /** What a step's row count stands for. */
  enum Effect {
    INSERT,
    UPDATE,
    DELETE,
    NONE;

    public Counts of(long rows) {
      return new Counts(
          this == INSERT ? rows : 0, this == UPDATE ? rows : 0, this == DELETE ? rows : 0);
    }
  }

  /**
   * The merge of one table.
   *
   * @param keyed false if its deletes must come before its inserts
   * @param foreignKeys those that are in force and lead to it or from it
   */
  record TableSteps(
      TableName table, List<Step> steps, boolean keyed, List<Dictionary.ForeignKey> foreignKeys) {}
}
