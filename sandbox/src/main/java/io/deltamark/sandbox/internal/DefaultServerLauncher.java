package io.deltamark.sandbox.internal;

import io.deltamark.sandbox.Server;

/** Launches the server of {@link Server#launchDefault}. Found as a service. */
public interface DefaultServerLauncher {
  Server launch();
}
