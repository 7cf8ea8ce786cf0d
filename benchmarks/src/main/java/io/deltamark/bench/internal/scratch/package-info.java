/** The schema that holds a run's tables, and the SQL that each database supplies. Not API. */
@NullMarked
package io.deltamark.bench.internal.scratch;

import org.jspecify.annotations.NullMarked;
