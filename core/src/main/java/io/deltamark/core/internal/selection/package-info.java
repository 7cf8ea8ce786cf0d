/** Resolves a user's table lists and capture options against the catalog. Not API. */
@NullMarked
package io.deltamark.core.internal.selection;

import org.jspecify.annotations.NullMarked;
