package io.deltamark.core.internal.url;

import javax.sql.DataSource;

/** One of Deltamark's own data sources. Its {@code toString} holds no secret. */
public interface DeltamarkDataSource extends DataSource {
  /** A data source that opens a new connection for every call. */
  DataSource unpooled();

  /** Drops pooled connections, which after a failover may all lead to the old server. */
  default void evictConnections() {}
}
