/** Opens a snapshot, validates the watermark in it, plans the queries and runs them. Not API. */
@NullMarked
package io.deltamark.extract.internal.pull;

import org.jspecify.annotations.NullMarked;
