/** The commands that look after consumers and audit rows. */
@NullMarked
package io.deltamark.cli.command.maintenance;

import org.jspecify.annotations.NullMarked;
