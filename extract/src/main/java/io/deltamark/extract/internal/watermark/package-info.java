/** Encodes watermarks, and compares the table shapes that they hold. Not API. */
@NullMarked
package io.deltamark.extract.internal.watermark;

import org.jspecify.annotations.NullMarked;
