/** Reads YAML, times and sizes into values that know where they were written. */
@NullMarked
package io.deltamark.cli.config.parsing;

import org.jspecify.annotations.NullMarked;
