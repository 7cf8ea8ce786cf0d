/** A seeded concurrent workload in portable JDBC, whose invariant shows any lost or torn change. */
@NullMarked
package io.deltamark.sandbox.workload;

import org.jspecify.annotations.NullMarked;
