/** Reads small text files, replaces files atomically, and words a failure to write output. */
@NullMarked
package io.deltamark.core.files;

import org.jspecify.annotations.NullMarked;
