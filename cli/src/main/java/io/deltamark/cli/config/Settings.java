package io.deltamark.cli.config;

import io.deltamark.cli.config.Setting.Origin;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.core.DeltamarkException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks settings up: a flag beats the environment, which beats the file. */
public final class Settings {
  private static final String DEFAULT_FILE = "deltamark.yaml";

  private final Map<String, List<String>> flags;
  private final Map<String, String> environment;
  private final Path folder;
  private @Nullable ConfigFile config;

  record Found<T>(T value, Origin origin) {}

  /**
   * The file is read only once a setting is asked for that it could hold.
   *
   * @param flags the values on the command line, by {@link Setting#flag}
   */
  public Settings(Map<String, List<String>> flags, Map<String, String> environment, Path folder) {
    this.flags = flags;
    this.environment = environment;
    this.folder = folder;
  }

  public Settings withoutFile() {
    Settings bare = new Settings(flags, environment, folder);
    bare.config = ConfigFile.EMPTY;
    return bare;
  }

  public boolean canReadFile() {
    try {
      config();
      return true;
    } catch (DeltamarkException e) {
      return false;
    }
  }

  /** The path of the configuration file, whether or not it is there. */
  public Path file() {
    return get(SettingCatalog.CONFIG).orElse(folder.resolve(DEFAULT_FILE));
  }

  public <T> Optional<T> get(Setting<T> setting) {
    return find(setting, flags.get(setting.flag())).map(Found::value);
  }

  public boolean isOn(Setting<Boolean> setting) {
    return get(setting).orElse(false);
  }

  /** Whether the setting is on the command line itself. */
  public boolean hasFlag(Setting<?> setting) {
    return flags.containsKey(setting.flag());
  }

  /** The items in the environment or the file, followed by those of each occurrence of the flag. */
  public <T> List<T> getAll(Setting<List<T>> setting) {
    List<T> items = new ArrayList<>();
    find(setting, null).ifPresent(found -> items.addAll(found.value()));
    for (String text : flags.getOrDefault(setting.flag(), List.of())) {
      RawValue item = new RawValue.Text(setting.flag(), text);
      items.addAll(
          setting.reader().apply(new RawValue.Sequence(item.where(), List.of(item)), folder));
    }
    return items;
  }

  <T> Optional<Found<T>> find(Setting<T> setting) {
    return find(setting, flags.get(setting.flag()));
  }

  private <T> Optional<Found<T>> find(Setting<T> setting, @Nullable List<String> flagValues) {
    // The file is read even if a flag beats it, so that a mistake in it is never passed over.
    RawValue written =
        setting.weakestOrigin() == Origin.FILE ? config().settings().get(setting.fileKey()) : null;
    if (flagValues != null) {
      RawValue joined = new RawValue.Text(setting.flag(), String.join(",", flagValues));
      return read(setting, joined, folder, Origin.FLAG);
    }
    String variable = environment.getOrDefault(setting.variable(), "");
    if (setting.weakestOrigin() != Origin.FLAG && !variable.isEmpty()) {
      return read(
          setting, new RawValue.Text(setting.variable(), variable), folder, Origin.ENVIRONMENT);
    }
    return written == null
        ? Optional.empty()
        : read(setting, written, config().folder(), Origin.FILE);
  }

  private static <T> Optional<Found<T>> read(
      Setting<T> setting, RawValue value, Path from, Origin origin) {
    return Optional.of(new Found<>(setting.reader().apply(value, from), origin));
  }

  Map<String, String> environment() {
    return environment;
  }

  /** A file that was named must exist. The default one need not. */
  ConfigFile config() {
    if (config == null) {
      boolean expected = Files.exists(file()) || get(SettingCatalog.CONFIG).isPresent();
      config = expected ? ConfigFile.read(file(), environment) : ConfigFile.EMPTY;
    }
    return config;
  }
}
