package io.deltamark.cli.config;

import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The table options written in one place: the flags, the file's defaults or one table's entry. */
final class TableOptionValues {
  private final Map<TableOption, RawValue> values = new EnumMap<>(TableOption.class);

  private TableOptionValues(Function<TableOption, Optional<RawValue>> source) {
    for (TableOption option : TableOption.values()) {
      source.apply(option).ifPresent(value -> values.put(option, value));
    }
  }

  static TableOptionValues fromFlags(Settings settings) {
    return new TableOptionValues(option -> option.flagValue(settings));
  }

  static TableOptionValues fromMapping(Map<String, RawValue> mapping) {
    return new TableOptionValues(option -> Optional.ofNullable(mapping.get(option.key())));
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  Optional<RawValue> get(TableOption option) {
    return Optional.ofNullable(values.get(option));
  }

  /** These options on top of others. A parent, or the application's column, implies its mode. */
  CaptureOptions applyTo(CaptureOptions base) {
    CaptureOptions options = base;
    if (values.containsKey(TableOption.PARENT)) {
      get(TableOption.MODE)
          .filter(mode -> mode.parse(CaptureMode::parse) != CaptureMode.PARENT)
          .ifPresent(
              mode -> {
                throw mode.refusal("a table with a parent is in parent mode", "Leave the mode out");
              });
      options = TableOption.switchMode(options, CaptureMode.PARENT);
    } else if (values.containsKey(TableOption.COLUMN)
        || values.containsKey(TableOption.DELETED_WHEN)) {
      options = TableOption.switchMode(options, CaptureMode.CLOCK);
    }
    for (Map.Entry<TableOption, RawValue> entry : values.entrySet()) {
      options = entry.getKey().apply(options, entry.getValue());
    }
    return options;
  }
}
