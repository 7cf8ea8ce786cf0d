package io.deltamark.cli.config;

import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.PartitionDropPolicy;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A choice for one table, as the file and the flags spell it. They apply in this order. */
public enum TableOption {
  MODE,
  PARENT,
  PARENT_COLUMNS,
  KEY,
  INDEX,
  SKIP_UNCHANGED,
  FOLLOW_CASCADES,
  VISIBLE_COLUMNS,
  TABLESPACE,
  COLUMN,
  COLUMN_ZONE,
  DELETED_WHEN,
  EXCLUDE_COLUMNS,
  ON_PARTITION_DROP;

  /** Its key in the file. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  CaptureOptions apply(CaptureOptions options, RawValue value) {
    return switch (this) {
      case MODE -> switchMode(options, value.parse(CaptureMode::parse));
      case PARENT -> options.withParent(value.text(), options.parentColumns());
      case PARENT_COLUMNS ->
          options.withParent(
              options
                  .parent()
                  .orElseThrow(
                      () ->
                          value.refusal(
                              "parent-columns are given but no parent", "Name the parent")),
              value.names());
      case KEY ->
          options.withKey(
              value instanceof RawValue.Mapping
                  ? List.copyOf(keyTypes(value).keySet())
                  : value.names());
      case INDEX -> options.withIndex(value.isTrue());
      case SKIP_UNCHANGED -> options.withSkipUnchanged(value.isTrue());
      case FOLLOW_CASCADES -> options.withFollowCascades(value.isTrue());
      case VISIBLE_COLUMNS -> options.withVisibleColumns(value.isTrue());
      case TABLESPACE -> options.withTablespace(value.text());
      case COLUMN -> options.withColumn(value.text());
      case COLUMN_ZONE -> options.withColumnZone(zone(value));
      case DELETED_WHEN -> options.withDeletedWhen(value.text());
      case EXCLUDE_COLUMNS -> options.withExcludedColumns(value.names());
      case ON_PARTITION_DROP ->
          options.withOnPartitionDrop(value.parse(PartitionDropPolicy::parse));
    };
  }

  /** Its value in these options: a text, a boolean or a list. */
  Object valueIn(CaptureOptions options) {
    return switch (this) {
      case MODE -> options.mode().toString();
      case PARENT -> options.parent().orElse("");
      case PARENT_COLUMNS -> options.parentColumns();
      case KEY -> options.key();
      case INDEX -> options.indexed();
      case SKIP_UNCHANGED -> options.skipsUnchanged();
      case FOLLOW_CASCADES -> options.followsCascades();
      case VISIBLE_COLUMNS -> options.visibleColumns();
      case TABLESPACE -> options.tablespace().orElse("");
      case COLUMN -> options.column().orElse("");
      case COLUMN_ZONE -> options.columnZone().getId();
      case DELETED_WHEN -> options.deletedWhen().orElse("");
      case EXCLUDE_COLUMNS -> options.excludedColumns();
      case ON_PARTITION_DROP -> options.onPartitionDrop().toString();
    };
  }

  /** Switches the mode, and drops what belongs only to the mode before. */
  static CaptureOptions switchMode(CaptureOptions options, CaptureMode mode) {
    CaptureOptions kept =
        mode == CaptureMode.CLOCK ? options : options.withColumn("").withDeletedWhen("");
    return (mode == CaptureMode.PARENT ? kept : kept.withParent("", List.of())).withMode(mode);
  }

  /** A key that is written as columns with their types. */
  static Map<String, String> keyTypes(RawValue key) {
    Map<String, String> types = new LinkedHashMap<>();
    for (RawValue.Entry column : key.asEntries()) {
      if (types.put(column.key().text(), column.value().text()) != null) {
        throw column
            .key()
            .refusal("key column " + column.key().text() + " is given twice", "Keep one");
      }
    }
    return types;
  }

  private static ZoneId zone(RawValue value) {
    String name = value.text();
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findFirst()
              .orElse(name));
    } catch (DateTimeException e) {
      throw value.refusal(
          "'" + name + "' is not a time zone", "Give one such as UTC, Europe/Paris or +05:30");
    }
  }
}
