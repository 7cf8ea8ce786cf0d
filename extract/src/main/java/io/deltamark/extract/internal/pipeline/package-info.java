/** The parts of {@link io.deltamark.extract.Pipeline}: attempts, retries, stopping and upkeep. */
@NullMarked
package io.deltamark.extract.internal.pipeline;

import org.jspecify.annotations.NullMarked;
