/**
 * The roles that each database fills so that it can be pulled from: reader, snapshot and SQL
 * syntax. Not API.
 */
@NullMarked
package io.deltamark.extract.internal.source;

import org.jspecify.annotations.NullMarked;
