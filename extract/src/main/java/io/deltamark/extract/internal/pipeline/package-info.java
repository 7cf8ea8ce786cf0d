/** The parts of the pipeline: its jobs, one attempt at a pull, retries and stopping. Not API. */
@NullMarked
package io.deltamark.extract.internal.pipeline;

import org.jspecify.annotations.NullMarked;
