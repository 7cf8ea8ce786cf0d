/** Names, types, errors, URLs and the catalog of MariaDB and MySQL. Not API. */
@NullMarked
package io.deltamark.core.mysql;

import org.jspecify.annotations.NullMarked;
