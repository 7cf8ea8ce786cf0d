package io.deltamark.extract.internal.reading;

import io.deltamark.core.internal.sql.Sql;
import java.util.List;
import java.util.function.Supplier;

/**
 * A read that may prove needless. Most do in a pull over many tables, so its query is written late.
 *
 * @param probes cheap queries of which one must find a row for the read to be worth running; with
 *     none, it always runs
 */
public record PlannedQuery(List<Sql> probes, Supplier<ChangeQuery> write) {}
