package io.deltamark.cli.config;

import io.deltamark.cli.config.parsing.RawValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks a setting up: a flag beats the environment, which beats the file. */
public final class Settings {
  private static final String DEFAULT_FILE = "deltamark.yaml";

  private final Map<String, String> environment;
  private final Path folder;
  private final ConfigFile config;

  /** Where a setting came from, the strongest first. */
  enum Origin {
    FLAG,
    ENVIRONMENT,
    FILE
  }

  record Found<T>(T value, Origin origin) {}

  private Settings(Map<String, String> environment, Path folder, ConfigFile config) {
    this.environment = environment;
    this.folder = folder;
    this.config = config;
  }

  /** Reads the file that the flag or {@code DELTAMARK_CONFIG} names, or else the default one. */
  public static Settings load(
      @Nullable String configFlag, Map<String, String> environment, Path folder) {
    Settings bare = withoutFile(environment, folder);
    Path file = bare.file(configFlag);
    return Files.exists(file) || bare.get(Setting.CONFIG, configFlag).isPresent()
        ? new Settings(environment, folder, ConfigFile.read(file, environment))
        : bare;
  }

  public static Settings withoutFile(Map<String, String> environment, Path folder) {
    return new Settings(environment, folder, ConfigFile.EMPTY);
  }

  /** The path of the configuration file, whether or not it is there. */
  public Path file(@Nullable String configFlag) {
    return get(Setting.CONFIG, configFlag).orElse(folder.resolve(DEFAULT_FILE));
  }

  /** The setting's value, given its flag's text or null. */
  public <T> Optional<T> get(Setting<T> setting, @Nullable String flag) {
    return find(setting, flag).map(Found::value);
  }

  /** Whether a switch is on, given its flag's value or null. */
  public boolean isOn(Setting<Boolean> setting, @Nullable Boolean flag) {
    return flag != null ? flag : get(setting, null).orElse(false);
  }

  <T> Optional<Found<T>> find(Setting<T> setting, @Nullable String flag) {
    if (flag != null) {
      return read(setting, new RawValue.Text(setting.flag(), flag), folder, Origin.FLAG);
    }
    String variable = environment.getOrDefault(setting.variable(), "");
    if (!variable.isEmpty()) {
      return read(
          setting, new RawValue.Text(setting.variable(), variable), folder, Origin.ENVIRONMENT);
    }
    RawValue written = config.settings().get(setting);
    return written == null
        ? Optional.empty()
        : read(setting, written, config.folder(), Origin.FILE);
  }

  private static <T> Optional<Found<T>> read(
      Setting<T> setting, RawValue value, Path from, Origin origin) {
    return Optional.of(new Found<>(setting.reader().apply(value, from), origin));
  }

  Map<String, String> environment() {
    return environment;
  }

  ConfigFile config() {
    return config;
  }
}
