/** What a write benchmark measured, and the arithmetic on it. Not API. */
@NullMarked
package io.deltamark.bench.internal.result;

import org.jspecify.annotations.NullMarked;
