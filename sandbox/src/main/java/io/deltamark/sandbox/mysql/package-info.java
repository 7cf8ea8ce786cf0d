/** Throwaway MariaDB and MySQL servers from installed binaries, reached by MariaDB's driver. */
@NullMarked
package io.deltamark.sandbox.mysql;

import org.jspecify.annotations.NullMarked;
