/** Compares the installed capture with the desired one, and recommends modes. Not API. */
@NullMarked
package io.deltamark.capture.internal.check;

import org.jspecify.annotations.NullMarked;
