/** Generates a changelog for a team's own migrations, as a folder that only grows. Not API. */
@NullMarked
package io.deltamark.capture.internal.generate;

import org.jspecify.annotations.NullMarked;
