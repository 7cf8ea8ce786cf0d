package io.deltamark.extract.internal.reading;

import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.function.Supplier;

/**
 * A query that may turn out to be unnecessary. In a pull over many tables most do, so its SQL is
 * written only when needed.
 *
 * @param probes cheap queries, at least one of which must find a row for the query to run; with
 *     none, it always runs
 */
public record PlannedQuery(List<Sql> probes, Supplier<ChangeQuery> write) {}
