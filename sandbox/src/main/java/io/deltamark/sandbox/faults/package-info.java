/** Injects faults into a program's surroundings: its network, its process and its servers. */
@NullMarked
package io.deltamark.sandbox.faults;

import org.jspecify.annotations.NullMarked;
