package io.deltamark.replicate.internal.merge;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.Row;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.StableHash;
import io.deltamark.extract.Change;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.value.CanonicalValues;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Collects one table's changes in scratch tables. For one thread. */
public final class ChangeStager {
  private final EngineSession link;
  private final MergeTarget destination;
  private final Map<String, Long> replaced;
  private final Map<Change.Operation, BulkLoader> loaders = new EnumMap<>(Change.Operation.class);
  private boolean whole;

  public ChangeStager(EngineSession link, MergeTarget destination, Map<String, Long> replaced) {
    this.link = link;
    this.destination = destination;
    this.replaced = replaced;
  }

  public void add(Change change) {
    if (change.operation() == Change.Operation.RESET) {
      whole = true;
    } else {
      add(
          change.operation(),
          change.operation() == Change.Operation.UPSERT ? change.row() : change.key());
    }
  }

  /** Adds a whole row for an upsert, or else a key. */
  public void add(Change.Operation operation, Row values) {
    BulkLoader loader = loaders.get(operation);
    if (loader == null) {
      loader = loader(operation, values.columns());
    }
    loader.add(values);
  }

  private BulkLoader loader(Change.Operation operation, List<Column> source) {
    boolean rows = operation == Change.Operation.UPSERT;
    String name =
        StableHash.hex(
            8,
            List.of(
                destination.table().name().schema(),
                destination.table().name().name(),
                operation.name()));
    BulkLoader loader =
        new BulkLoader(
            link,
            destination,
            source,
            rows,
            replaced,
            columns ->
                link.writer()
                    .sharedStagingTable(columns, link.types())
                    .orElseGet(
                        () ->
                            link.writer()
                                .createStagingTable(
                                    name,
                                    BulkLoader.columnDefinitions(link, columns),
                                    rows ? destination.targetKey() : List.of())));
    loaders.put(operation, loader);
    return loader;
  }

  public void flush() {
    loaders.values().forEach(BulkLoader::flush);
  }

  /** The merge of all that was added. Fails if a key came twice. */
  public StagedChanges finish() {
    flush();
    StagedChanges merge =
        new StagedChanges(
            destination,
            staged(Change.Operation.UPSERT),
            staged(Change.Operation.DELETE),
            staged(Change.Operation.CLEAR),
            whole);
    merge.rows().filter(rows -> !destination.key().isEmpty()).ifPresent(this::requireDistinctKeys);
    return merge;
  }

  private Optional<StagingTable> staged(Change.Operation operation) {
    Optional<StagingTable> staged =
        Optional.ofNullable(loaders.get(operation)).map(BulkLoader::staged);
    staged.ifPresent(
        table ->
            link.writer()
                .analyze(
                    table.table(),
                    operation == Change.Operation.CLEAR
                        ? table.columns()
                        : destination.targetKey()));
    return staged;
  }

  private void requireDistinctKeys(StagingTable rows) {
    List<Column> key = destination.targetKey();
    Sql names = Sql.join(", ", key, link::name);
    Sql query =
        Sql.of(
            "SELECT %s FROM (SELECT %s FROM %s r GROUP BY %s HAVING COUNT(*) > 1 %s) s",
            Sql.join(
                ", ",
                key,
                column -> link.rows().selectExpression(column, link.column("s", column))),
            names,
            rows.table(),
            names,
            link.reader().firstRow());
    List<String> twice = new ArrayList<>();
    link.forEach(
        query,
        key,
        row ->
            twice.add(
                CanonicalValues.describeKey(row, IntStream.range(0, key.size()).boxed().toList())));
    if (!twice.isEmpty()) {
      throw FailureException.lasting(
          destination.label(),
          "more than one row has the key " + twice.get(0) + ", as the target compares keys",
          "The pending changes were not applied. Make the key unique in the source, and exact in the target",
          null);
    }
  }
}
