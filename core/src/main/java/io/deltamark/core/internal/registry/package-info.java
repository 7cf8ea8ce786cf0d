/** Reads the registry of captures, and words the grants that its users need. Not API. */
@NullMarked
package io.deltamark.core.internal.registry;

import org.jspecify.annotations.NullMarked;
