/** Writes changesets in the three formats that Liquibase reads. Not API. */
@NullMarked
package io.deltamark.capture.internal.format;

import org.jspecify.annotations.NullMarked;
