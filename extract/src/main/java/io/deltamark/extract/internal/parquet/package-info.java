/** Encodes changes as Parquet. No other package loads the Parquet library. Not API. */
@NullMarked
package io.deltamark.extract.internal.parquet;

import org.jspecify.annotations.NullMarked;
