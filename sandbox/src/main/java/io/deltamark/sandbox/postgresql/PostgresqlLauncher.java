package io.deltamark.sandbox.postgresql;

import io.deltamark.sandbox.Server;
import io.deltamark.sandbox.internal.DefaultServerLauncher;
import java.util.Map;

/** Makes PostgreSQL the default server, because it is the only one that ships embedded. Not API. */
public final class PostgresqlLauncher implements DefaultServerLauncher {
  @Override
  public Server launch() {
    return PostgresqlServer.launch(Map.of("fsync", "off"));
  }
}
