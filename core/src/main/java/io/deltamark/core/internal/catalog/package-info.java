/** What each database's catalog reader answers, and the logic that they share. Not API. */
@NullMarked
package io.deltamark.core.internal.catalog;

import org.jspecify.annotations.NullMarked;
