package io.deltamark.extract;

import static java.util.stream.Collectors.joining;

import io.deltamark.core.DeltamarkException;
import io.deltamark.core.TableName;
import java.util.Set;

/** Thrown by a sink that needs some tables whole. The pull restarts and resets them. */
public final class ResetNeededException extends DeltamarkException {
  private static final long serialVersionUID = 1L;

  private final transient Set<TableName> tables;

  public ResetNeededException(Set<TableName> tables, String cause) {
    super(
        tables.stream().sorted().map(TableName::toString).collect(joining(", ")),
        cause,
        "Pull again with a reset",
        null);
    this.tables = Set.copyOf(tables);
  }

  public Set<TableName> tables() {
    return tables;
  }
}
