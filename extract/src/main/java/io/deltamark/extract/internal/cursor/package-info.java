/** Streams the rows of a query as canonical values, in constant memory. Not API. */
@NullMarked
package io.deltamark.extract.internal.cursor;

import org.jspecify.annotations.NullMarked;
