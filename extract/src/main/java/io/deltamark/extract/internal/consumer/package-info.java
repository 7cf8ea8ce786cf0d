/** Records in the source how far each named consumer has read. Not API. */
@NullMarked
package io.deltamark.extract.internal.consumer;

import org.jspecify.annotations.NullMarked;
