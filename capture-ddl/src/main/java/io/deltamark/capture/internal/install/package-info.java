/** Plans and runs install, uninstall, pause and resume on a live database. Not API. */
@NullMarked
package io.deltamark.capture.internal.install;

import org.jspecify.annotations.NullMarked;
