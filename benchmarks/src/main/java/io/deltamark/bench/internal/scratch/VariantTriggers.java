package io.deltamark.bench.internal.scratch;

import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.function.LongSupplier;

/** The triggers that a variant has put on one table, and what they have recorded. */
public interface VariantTriggers {
  /** Puts one kind of tap on a table. */
  interface Factory {
    VariantTriggers installOn(ScratchSchema scratch, TableName table);
  }

  /** The tables that the triggers write to. */
  List<TableName> auditTables();

  /** Starts counting: the result gives the changes of this kind that were recorded since. */
  LongSupplier startCounting(DmlOperation operation);

  /** Counts from the present value of a query on. */
  static LongSupplier countGrowth(Session session, Sql count) {
    long before = session.one(count, row -> row.getLong(1));
    return () -> session.one(count, row -> row.getLong(1)) - before;
  }
}
