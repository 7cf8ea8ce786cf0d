/** Acknowledgements, purge, status and lag: the work outside pulls. Not API. */
@NullMarked
package io.deltamark.extract.internal.maintenance;

import org.jspecify.annotations.NullMarked;
