/** Writes each pull into a folder of files, so that a crash never leaves half a pull. Not API. */
@NullMarked
package io.deltamark.extract.internal.folder;

import org.jspecify.annotations.NullMarked;
