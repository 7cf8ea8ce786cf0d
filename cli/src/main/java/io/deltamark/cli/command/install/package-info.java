/** The commands that configure, check, install, pause and remove capture. */
@NullMarked
package io.deltamark.cli.command.install;

import org.jspecify.annotations.NullMarked;
