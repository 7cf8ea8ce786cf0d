package io.deltamark.core.internal.url;

import javax.sql.DataSource;

/** One of Deltamark's own data sources. Its {@code toString} holds no secret. */
public interface DeltamarkDataSource extends DataSource {
  /** Gives connections that are certainly new. */
  DataSource unpooled();

  /** Drops the connections that it keeps, which may all lead to a server that has failed over. */
  default void evictConnections() {}
}
