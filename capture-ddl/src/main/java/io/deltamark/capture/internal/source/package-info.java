/** Reads the source database, and resolves capture options against its tables. Not API. */
@NullMarked
package io.deltamark.capture.internal.source;

import org.jspecify.annotations.NullMarked;
