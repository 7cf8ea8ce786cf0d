/** The commands that compare relations, with no need for capture. */
@NullMarked
package io.deltamark.cli.command.compare;

import org.jspecify.annotations.NullMarked;
