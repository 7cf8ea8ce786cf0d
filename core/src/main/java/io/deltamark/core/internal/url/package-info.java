/** Parses database URLs, and turns them into data sources. Not API. */
@NullMarked
package io.deltamark.core.internal.url;

import org.jspecify.annotations.NullMarked;
