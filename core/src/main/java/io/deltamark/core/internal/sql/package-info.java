/** Builds SQL with bound values, fills {@code .sql} templates, and runs statements. */
@NullMarked
package io.deltamark.core.internal.sql;

import org.jspecify.annotations.NullMarked;
