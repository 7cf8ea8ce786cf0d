/**
 * Names: each database's dialect, table patterns, and the names that Deltamark reserves. {@code
 * Dialect} and {@code TablePattern} appear in released signatures, so they cannot move. Not API.
 */
@NullMarked
package io.deltamark.core.internal;

import org.jspecify.annotations.NullMarked;
