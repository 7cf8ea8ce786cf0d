/** Throwaway servers that are set up for measuring. Not API. */
@NullMarked
package io.deltamark.bench.internal.server;

import org.jspecify.annotations.NullMarked;
