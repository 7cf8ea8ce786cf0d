/**
 * Writes the queries that return a table's changes, with one reader for each place where a capture
 * mode keeps them. Not API.
 */
@NullMarked
package io.deltamark.extract.internal.reading;

import org.jspecify.annotations.NullMarked;
