/** One connection, with what notices silence, limits idle time and cancels it. Not API. */
@NullMarked
package io.deltamark.core.internal.session;

import org.jspecify.annotations.NullMarked;
