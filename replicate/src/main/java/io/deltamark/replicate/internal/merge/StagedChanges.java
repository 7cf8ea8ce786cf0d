package io.deltamark.replicate.internal.merge;

import java.util.Optional;

/**
 * Staged changes to one table.
 *
 * @param gone keys that were deleted
 * @param cleared the keys of parents whose children are all among the rows
 * @param whole whether the rows are all that the source has
 */
public record StagedChanges(
    MergeTarget destination,
    Optional<StagingTable> rows,
    Optional<StagingTable> gone,
    Optional<StagingTable> cleared,
    boolean whole) {}
