package io.deltamark.bench.pull.harness;

import io.deltamark.core.Database;
import io.deltamark.core.internal.sql.Sql;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;

/** A table that gets the same number of fresh changes before each timed pull. */
public final class ChangingTable implements RoundRobin.Contender {
  private final ReferenceTable table;
  private final InProcessPull pull;
  private final int rows;
  private final int updates;
  private final int inserts;
  private int last;
  private int revision;

  /** Takes a table with the rows from 1 to {@code rows}. */
  public ChangingTable(ReferenceTable table, int rows, int changes, Database source) {
    this.table = table;
    this.rows = rows;
    this.inserts = changes / 10;
    this.updates = changes - 2 * inserts;
    this.last = rows + inserts;
    table.fill(rows + 1L, last);
    this.pull = new InProcessPull(source, table.name());
  }

  public ReferenceTable table() {
    return table;
  }

  public InProcessPull pull() {
    return pull;
  }

  /** Updates rows all over the table, deletes the last round's inserts, inserts, and pulls. */
  @Override
  public Duration run() throws IOException {
    revision++;
    int stride = rows / updates;
    BitSet upserts = new BitSet();
    for (int i = 0; i < updates; i++) {
      upserts.set(1 + i * stride + revision % stride);
    }
    Sql ids = Sql.join(", ", upserts.stream().mapToObj(Sql::number).toList());
    table.update(revision, Sql.of("object_id IN (%s)", ids));
    BitSet deletes = new BitSet();
    deletes.set(last - inserts + 1, last + 1);
    table.delete(
        Sql.of("object_id BETWEEN %s AND %s", Sql.number(last - inserts + 1L), Sql.number(last)));
    upserts.set(last + 1, last + inserts + 1);
    table.fill(last + 1L, (long) last + inserts);
    last += inserts;
    return pull.time(new ExpectedRows(upserts, deletes, id -> id > rows ? 0 : revision));
  }
}
