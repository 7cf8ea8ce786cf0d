/** Encodes changes as JSON Lines or CSV, and compresses them. Not API. */
@NullMarked
package io.deltamark.extract.internal.output;

import org.jspecify.annotations.NullMarked;
