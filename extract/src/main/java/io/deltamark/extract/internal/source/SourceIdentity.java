package io.deltamark.extract.internal.source;

import io.deltamark.core.TableName;
import io.deltamark.extract.internal.Mark;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Which database a pull reads.
 *
 * @param server tells its server from others, as far as that is possible
 * @param name its name on that server
 * @param installations those in its registry, which a restore, upgrade or promotion keeps
 * @param tables those that the pull sends
 * @param unmatched the tables for which it has no mark to go on from, or whose marks it drops
 * @param mayHaveMade whether a table's mark can be of this place, judged by the mark alone
 */
public record SourceIdentity(
    String server,
    String name,
    Set<String> installations,
    Set<TableName> tables,
    Set<TableName> unmatched,
    BiPredicate<TableName, Mark> mayHaveMade) {}
