/** Pulls as files for a warehouse: one folder per pull, with its data files and a manifest. */
@NullMarked
package io.deltamark.extract.files;

import org.jspecify.annotations.NullMarked;
