/** The base classes of the subcommands. The packages below hold the subcommands, by job. */
@NullMarked
package io.deltamark.cli.command;

import org.jspecify.annotations.NullMarked;
