/** The buffer behind every row, and the hash behind every stored checksum. Not API. */
@NullMarked
package io.deltamark.core.internal.values;

import org.jspecify.annotations.NullMarked;
