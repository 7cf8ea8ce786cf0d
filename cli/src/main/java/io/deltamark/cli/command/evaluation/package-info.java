/** The commands that prove and measure capture on a user's own database. */
@NullMarked
package io.deltamark.cli.command.evaluation;

import org.jspecify.annotations.NullMarked;
