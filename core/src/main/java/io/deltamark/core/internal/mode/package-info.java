/** Each capture mode's home: what it needs, what it installs, and how a pull reads it. Not API. */
@NullMarked
package io.deltamark.core.internal.mode;

import org.jspecify.annotations.NullMarked;
