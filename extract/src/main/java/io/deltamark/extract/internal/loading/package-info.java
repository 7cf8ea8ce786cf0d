/** Copies large tables in resumable chunks, each on its own snapshot. Not API. */
@NullMarked
package io.deltamark.extract.internal.loading;

import org.jspecify.annotations.NullMarked;
