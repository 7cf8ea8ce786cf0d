/** The roles that each database fills, and the values that they take and return. Not API. */
@NullMarked
package io.deltamark.capture.internal.ddl;

import org.jspecify.annotations.NullMarked;
