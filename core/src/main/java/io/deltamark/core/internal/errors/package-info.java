/** Classifies a driver's errors, and turns them into Deltamark's exceptions. Not API. */
@NullMarked
package io.deltamark.core.internal.errors;

import org.jspecify.annotations.NullMarked;
