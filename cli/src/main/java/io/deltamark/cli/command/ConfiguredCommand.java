package io.deltamark.cli.command;

import io.deltamark.cli.config.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that reads the configuration file and the environment. */
public abstract class ConfiguredCommand extends Subcommand {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 903,
      description = "The configuration file. Default: deltamark.yaml, if it is there.")
  public @Nullable String config;

  private @Nullable Settings settings;

  protected final Settings settings() {
    if (settings == null) {
      settings = loadSettings();
    }
    return settings;
  }

  protected Settings loadSettings() {
    return Settings.load(config, host().environment(), host().workingFolder());
  }
}
