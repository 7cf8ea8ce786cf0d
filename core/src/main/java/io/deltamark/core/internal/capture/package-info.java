/** An installed capture and its database objects, as immutable values. Not API. */
@NullMarked
package io.deltamark.core.internal.capture;

import org.jspecify.annotations.NullMarked;
