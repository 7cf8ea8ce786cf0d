package io.deltamark.bench.internal.workload;

import static java.util.Objects.requireNonNull;

import io.deltamark.bench.ObjectsTable;
import io.deltamark.bench.Variant;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A reference table for each variant, and the seed that they are filled from. */
final class ReferenceTableSet {
  /**
   * The seed's greatest size. Generating rows inside the timed INSERT would inflate the baseline.
   */
  private static final int ROWS_PER_INSERT = 1_000_000;

  private final ScratchSchema scratch;
  private final TableName seed;
  private final Map<Variant, VariantTable> tables = new EnumMap<>(Variant.class);

  ReferenceTableSet(ScratchSchema scratch, List<Variant> variants, int rows) {
    this.scratch = scratch;
    this.seed = scratch.table("seed");
    ObjectsTable source = new ObjectsTable(scratch.session(), seed);
    source.create();
    source.fill(1, Math.min(rows, ROWS_PER_INSERT));
    scratch.finishDeferredWork(seed);
    for (Variant variant : variants) {
      TableName table = scratch.table("objects", variant);
      new ObjectsTable(scratch.session(), table).create();
      tables.put(variant, VariantTable.install(scratch, table, variant));
    }
  }

  ScratchSchema scratch() {
    return scratch;
  }

  Collection<VariantTable> all() {
    return tables.values();
  }

  VariantTable of(Variant variant) {
    return requireNonNull(tables.get(variant));
  }

  Sql seed() {
    return scratch.quote(seed);
  }

  static Sql columns() {
    return Sql.join(", ", ObjectsTable.COLUMNS, Sql::of);
  }

  /** Inserts the rows with ids from 1 up. */
  void fill(VariantTable table, int rows) {
    Sql rest = Sql.join(", ", ObjectsTable.COLUMNS.stream().skip(1).map(Sql::of).toList());
    for (int done = 0; done < rows; done += ROWS_PER_INSERT) {
      Sql insert =
          Sql.of(
              "INSERT INTO %s (%s) SELECT object_id + %s, %s FROM %s WHERE object_id <= %s",
              table.quoted(), columns(), Sql.number(done), rest, seed(), Sql.number(rows - done));
      scratch.session().execute(insert);
    }
  }
}
