/** Text for people and for stored formats: terminal-safe strings, tables, HTML and JSON. */
@NullMarked
package io.deltamark.core.text;

import org.jspecify.annotations.NullMarked;
