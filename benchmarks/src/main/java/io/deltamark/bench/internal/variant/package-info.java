/** What each variant puts on a table, and how its captured changes are counted. Not API. */
@NullMarked
package io.deltamark.bench.internal.variant;

import org.jspecify.annotations.NullMarked;
