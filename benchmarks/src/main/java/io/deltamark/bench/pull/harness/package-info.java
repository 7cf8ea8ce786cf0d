/** What the pull experiments share: a fixture, timed runs, checks and figures. Not API. */
@NullMarked
package io.deltamark.bench.pull.harness;

import org.jspecify.annotations.NullMarked;
