package io.deltamark.cli.config;

import static java.util.Objects.requireNonNull;

import io.deltamark.cli.config.parsing.DurationParser;
import io.deltamark.cli.config.parsing.MappingReader;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.core.RefusedException;
import io.deltamark.replicate.DiffOptions;
import io.deltamark.replicate.Scans;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to compare: the options of a comparison that the file names, or two relations, with flags on
 * top.
 */
public final class ComparisonSettings {
  /** The keys of an entry under {@code comparisons}. Those after the third are also flags. */
  public static final List<String> KEYS =
      List.of(
          "name",
          "left",
          "right",
          "key",
          "columns",
          "exclude",
          "where",
          "tolerance",
          "no-updates",
          "sample",
          "same-database");

  private static final Pattern DECIMAL =
      Pattern.compile("[0-9]{0,30}\\.?[0-9]{1,30}([eE][-+]?[0-9]{1,2})?");

  private final Map<String, RawValue> values;

  /** Takes the flags that were given, by key. */
  public ComparisonSettings(Map<String, RawValue> values) {
    this.values = Map.copyOf(values);
  }

  /** A comparison in the file, with flags on top. */
  public static ComparisonSettings named(
      Settings settings, String name, Map<String, RawValue> flags) {
    Map<String, Map<String, RawValue>> known = settings.config().comparisons();
    Map<String, RawValue> entry = known.get(name);
    if (entry == null) {
      throw new RefusedException(
          "comparison",
          "the configuration file has none of this name"
              + (known.isEmpty() ? "" : ", only " + HumanFormat.firstFew(known.keySet())),
          "Give both LEFT and RIGHT, or list it under `comparisons`");
    }
    Map<String, RawValue> values = new HashMap<>(entry);
    values.putAll(flags);
    return new ComparisonSettings(values);
  }

  /** Reads and checks the file's list. */
  static Map<String, Map<String, RawValue>> named(@Nullable RawValue list) {
    Map<String, Map<String, RawValue>> named = new TreeMap<>();
    for (RawValue item : list == null ? List.<RawValue>of() : list.asList()) {
      Map<String, RawValue> entry = MappingReader.read(item, KEYS);
      if (!entry.keySet().containsAll(KEYS.subList(0, 3))) {
        throw item.refusal("a comparison needs a name, a left and a right", "Give all three");
      }
      requireNonNull(new ComparisonSettings(entry).options());
      if (named.put(requireNonNull(entry.get("name")).parse(Scans::checkName), entry) != null) {
        throw item.refusal("another comparison has this name", "Rename one");
      }
    }
    return named;
  }

  /** Its name in the file, if it has one. */
  public Optional<String> name() {
    return get("name").map(RawValue::text);
  }

  public String left() {
    return get("left").orElseThrow().text();
  }

  public String right() {
    return get("right").orElseThrow().text();
  }

  public boolean staysInOneDatabase() {
    return get("same-database").filter(RawValue::isTrue).isPresent();
  }

  public DiffOptions options() {
    DiffOptions options =
        DiffOptions.defaults()
            .withKey(names("key"))
            .withColumns(names("columns"))
            .withExcluded(names("exclude"))
            .withUpdates(get("no-updates").filter(RawValue::isTrue).isEmpty());
    options = get("where").map(RawValue::text).map(options::withWhere).orElse(options);
    for (String tolerance : names("tolerance")) {
      int equals = tolerance.lastIndexOf('=');
      RawValue value = get("tolerance").orElseThrow();
      if (equals <= 0) {
        throw value.refusal(
            "'" + tolerance + "' is not a tolerance",
            "Write one such as price=0.01 or updated_at=2s");
      }
      options =
          options.withTolerance(
              tolerance.substring(0, equals).strip(),
              new RawValue.Text(value.where(), tolerance.substring(equals + 1))
                  .parse(ComparisonSettings::distance));
    }
    DiffOptions whole = options;
    return get("sample")
        .map(share -> share.parse(text -> whole.withSample(share(text))))
        .orElse(whole);
  }

  private static BigDecimal distance(String text) {
    return DECIMAL.matcher(text).matches()
        ? new BigDecimal(text)
        : BigDecimal.valueOf(DurationParser.parse(text).toNanos(), 9);
  }

  private static double share(String text) {
    String number = text.replaceFirst("\\s*%$", "");
    if (number.equals(text) || !DECIMAL.matcher(number).matches()) {
      throw new RefusedException(
          "sample", "'" + text + "' is not a percentage", "Write one such as 5%");
    }
    return Double.parseDouble(number) / 100;
  }

  private List<String> names(String key) {
    return get(key).map(RawValue::names).orElse(List.of());
  }

  private Optional<RawValue> get(String key) {
    return Optional.ofNullable(values.get(key));
  }
}
