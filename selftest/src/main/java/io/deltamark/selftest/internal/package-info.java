/** The self-test's scenarios and their scratch tables. Not API. */
@NullMarked
package io.deltamark.selftest.internal;

import org.jspecify.annotations.NullMarked;
