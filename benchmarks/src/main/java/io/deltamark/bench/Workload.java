package io.deltamark.bench;

import io.deltamark.core.EnumChoices;
import java.util.Locale;

/** A way of writing whose time is measured. */
public enum Workload {
  /** INSERT … SELECT of all rows. */
  INSERT,
  /** UPDATE of every row, committed. */
  UPDATE,
  /** DELETE of every row, rolled back. */
  DELETE,
  /** Transactions that update one row, from a stored procedure. */
  ONE_ROW,
  /** Transactions that update one row, over JDBC. */
  ONE_ROW_JDBC,
  /** JDBC batches of one-row inserts. */
  BATCH,
  /** Transactions that update one row, from several connections at once. */
  CONCURRENT,
  /** Deletes of a parent together with its children. */
  PARENT_DELETE;

  /** The workload of this name, in any letter case. */
  public static Workload parse(String text) {
    return EnumChoices.parse(Workload.class, "workload", text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
