/** The writes that are timed, on the reference table or on copies of a user's. Not API. */
@NullMarked
package io.deltamark.bench.internal.workload;

import org.jspecify.annotations.NullMarked;
