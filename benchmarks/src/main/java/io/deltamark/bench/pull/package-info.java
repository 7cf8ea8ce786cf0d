/** The experiments of {@code benchmarks/pull}: what a pull, a sync or a diff costs. Not API. */
@NullMarked
package io.deltamark.bench.pull;

import org.jspecify.annotations.NullMarked;
