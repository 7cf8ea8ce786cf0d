/** The folders, accounts and processes that every throwaway server needs. Not API. */
@NullMarked
package io.deltamark.sandbox.internal;

import org.jspecify.annotations.NullMarked;
