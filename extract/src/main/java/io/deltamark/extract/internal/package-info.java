/**
 * The pull engine, with one subpackage for each job. This package holds what a watermark stores for
 * each table. Not API.
 */
@NullMarked
package io.deltamark.extract.internal;

import org.jspecify.annotations.NullMarked;
