/** The commands that run a pipeline: {@code pull} and {@code sync}. */
@NullMarked
package io.deltamark.cli.command.pull;

import org.jspecify.annotations.NullMarked;
