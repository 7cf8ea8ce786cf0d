/** Finds the captured tables that a request chooses, and checks their health. Not API. */
@NullMarked
package io.deltamark.extract.internal.selection;

import org.jspecify.annotations.NullMarked;
