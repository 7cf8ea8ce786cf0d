/** Runs trials under JMH in alternating order, and takes the readings around each. Not API. */
@NullMarked
package io.deltamark.bench.internal.timing;

import org.jspecify.annotations.NullMarked;
